// JSON, CSV and XML hold the same fields under the same names.
#include "stat/format/file.h"
#include "stat/format/formats.h"
#include "stat/format/rates.h"
#include "stat/format/words.h"
#include "text/json.h"
#include "text/markup.h"

#include <math.h>

typedef struct {
    const char *key;
    char *value;  // NULL for null
    bool is_text;
} Field;

typedef VEC(Field) Fields;

static void add_text(Fields *fields, const char *key, const char *text)
{
    VEC_PUSH(fields, {key, text ? xstrdup(text) : NULL, true});
}

static void add_number(Fields *fields, const char *key, double number)
{
    char *text = NULL;
    if (isfinite(number))
        text = number == round(number) ? xformat("%.0f", number) : xformat("%.9g", number);
    VEC_PUSH(fields, {key, text, false});
}

static void add_flag(Fields *fields, const char *key, bool flag)
{
    VEC_PUSH(fields, {key, xstrdup(flag ? "true" : "false"), false});
}

static void fields_free(Fields *fields)
{
    VEC_EACH (field, fields)
        free(field->value);
    VEC_FREE(fields);
}

static void add_reading(Fields *fields, const Counts *counts, const Period *period, size_t index)
{
    const NamedEvent *event = &counts->events.items[index];
    Reading reading = period->readings.items[index];
    Rate rate = count_rate(counts, period, index);
    add_text(fields, "event", event->name);
    add_number(fields, "count", round(reading.count));
    add_number(fields, "value", round(reading.count) * event->scale);
    add_text(fields, "unit", event->unit);
    add_number(fields, "coverage", reading.coverage);
    add_number(fields, "rate", rate.value);
    add_text(fields, "rate_unit", isnan(rate.value) ? NULL : rate.unit);
}

static void add_total(Fields *fields, const Counts *counts, const Period *mean, size_t index)
{
    const EventState *state = &counts->states.items[index];
    add_reading(fields, counts, mean, index);
    add_number(fields, "deviation", counts_deviation(counts, index));
    add_number(fields, "group", counts->events.items[index].group);
    add_flag(fields, "user_only", state->user_only && !state->from_usage);
    add_flag(fields, "from_rusage", state->from_usage);
    add_text(fields, "unavailable", why_unavailable(counts, mean, index));
}

static Fields row_fields(const Counts *counts, const Period *period, size_t index, bool is_total)
{
    Fields fields = {0};
    (is_total ? add_total : add_reading)(&fields, counts, period, index);
    return fields;
}

static Fields header_fields(const Counts *counts, const Period *mean)
{
    static const char *const scopes[] = {"command", "process", "cpus"};
    const CountTarget *target = &counts->target;
    char *title = describe_target(counts);
    Fields fields = {0};
    add_text(&fields, "format", COUNT_FILE_FORMAT);
    add_number(&fields, "version", COUNT_FILE_VERSION);
    add_text(&fields, "title", title);
    add_text(&fields, "scope", scopes[target->scope]);
    add_number(&fields, "seconds", mean->seconds);
    add_number(&fields, "user_seconds", mean->user);
    add_number(&fields, "system_seconds", mean->system);
    free(title);
    return fields;
}

static Fields period_fields(const Period *period)
{
    Fields fields = {0};
    add_number(&fields, "time", period->end);
    add_number(&fields, "seconds", period->seconds);
    return fields;
}

// A single run is the same as the totals.
static Periods repeats_of(const Counts *counts)
{
    return counts->runs.count > 1 ? counts->runs : (Periods){0};
}

static void write_members(Buffer *out, Fields fields)
{
    VEC_EACH (field, &fields)
        (field->is_text ? json_text : json_literal)(out, field->key, field->value);
    fields_free(&fields);
}

static void write_json_rows(Buffer *out, const Counts *counts, const Period *period, bool is_total)
{
    json_open(out, "rows", '[');
    for (size_t i = 0; i < counts->events.count; i++) {
        json_open_row(out);
        write_members(out, row_fields(counts, period, i, is_total));
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_json_periods(Buffer *out, const Counts *counts, const char *key, Periods periods)
{
    json_break(out, 0);
    json_open(out, key, '[');
    VEC_EACH (period, &periods) {
        json_break(out, 1);
        json_open(out, NULL, '{');
        write_members(out, period_fields(period));
        write_json_rows(out, counts, period, false);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_json(Buffer *out, const Counts *counts)
{
    Period mean = counts_mean(counts);
    json_open(out, NULL, '{');
    write_members(out, header_fields(counts, &mean));
    json_break(out, 0);
    json_open(out, "command", '[');
    for (char *const *word = counts->target.argv; word && *word; word++)
        json_text(out, NULL, *word);
    json_close(out, ']');
    json_break(out, 0);
    write_json_rows(out, counts, &mean, true);
    write_json_periods(out, counts, "runs", repeats_of(counts));
    write_json_periods(out, counts, "intervals", counts->intervals);
    json_end(out);
    VEC_FREE(&mean.readings);
}

static void write_tag(Buffer *out, const char *opening, Fields fields, const char *closing)
{
    buffer_format(out, "%s", opening);
    VEC_EACH (field, &fields) {
        if (!field->value)
            continue;
        buffer_format(out, " %s=\"", field->key);
        write_markup_text(out, field->value);
        VEC_PUSH(out, '"');
    }
    buffer_format(out, "%s\n", closing);
    fields_free(&fields);
}

static void write_xml_periods(Buffer *out, const Counts *counts, const char *tag, Periods periods)
{
    VEC_EACH (period, &periods) {
        buffer_format(out, "  <");
        write_tag(out, tag, period_fields(period), ">");
        for (size_t i = 0; i < counts->events.count; i++)
            write_tag(out, "    <row", row_fields(counts, period, i, false), "/>");
        buffer_format(out, "  </%s>\n", tag);
    }
}

static void write_xml(Buffer *out, const Counts *counts)
{
    Period mean = counts_mean(counts);
    buffer_format(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    write_tag(out, "<counts", header_fields(counts, &mean), ">");
    for (size_t i = 0; i < counts->events.count; i++)
        write_tag(out, "  <row", row_fields(counts, &mean, i, true), "/>");
    write_xml_periods(out, counts, "run", repeats_of(counts));
    write_xml_periods(out, counts, "interval", counts->intervals);
    buffer_format(out, "</counts>\n");
    VEC_FREE(&mean.readings);
}

static void write_csv_text(Buffer *out, const char *text)
{
    Buffer printable = {0};
    write_printable(&printable, text);
    bool is_quoted = strpbrk(text, ",\"") != NULL;
    buffer_fill(out, '"', is_quoted);
    // A spreadsheet would take it for a formula.
    buffer_fill(out, '\'', *text && strchr("=+-@", *text));
    VEC_EACH (byte, &printable)
        buffer_fill(out, *byte, *byte == '"' ? 2 : 1);
    buffer_fill(out, '"', is_quoted);
    VEC_FREE(&printable);
}

static void write_csv_line(Buffer *out, const Fields *fields, bool of_keys)
{
    VEC_EACH (field, fields) {
        if (of_keys || field->value)
            write_csv_text(out, of_keys ? field->key : field->value);
        VEC_PUSH(out, field == &VEC_LAST(fields) ? '\n' : ',');
    }
}

// Every line has the columns of a total. A total has no time.
static void write_csv_rows(Buffer *out, const Counts *counts, const Period *period, bool is_total,
                           bool is_first)
{
    for (size_t i = 0; i < counts->events.count; i++) {
        Fields fields = {0};
        add_number(&fields, "time", is_total ? NAN : period->end);
        add_number(&fields, "seconds", period->seconds);
        add_total(&fields, counts, period, i);
        if (is_first && i == 0)
            write_csv_line(out, &fields, true);
        write_csv_line(out, &fields, false);
        fields_free(&fields);
    }
}

static void write_csv_interval(Buffer *out, const Counts *counts, size_t index)
{
    write_csv_rows(out, counts, &counts->intervals.items[index], false, index == 0);
}

static void write_csv_end(Buffer *out, const Counts *counts)
{
    Period mean = counts_mean(counts);
    write_csv_rows(out, counts, &mean, true, !counts->intervals.count);
    VEC_FREE(&mean.readings);
}

const CountFormat counts_as_json = {"json", "json", NULL, write_json};
const CountFormat counts_as_xml = {"xml", "xml", NULL, write_xml};
const CountFormat counts_as_csv = {"csv", "csv", write_csv_interval, write_csv_end};
