#include "os/file.h"
#include "stat/format/file.h"
#include "view/page.h"

#include <math.h>

enum {
    // More than a chart has pixels. Beyond it, neighbours are joined.
    MOST_INTERVALS = 2000
};

static void write_row(Buffer *out, const CountRow *row)
{
    json_open(out, NULL, '{');
    json_text(out, "event", row->event);
    json_real(out, "value", row->value);
    json_text(out, "unit", row->unit);
    json_real(out, "rate", row->rate);
    json_text(out, "rateUnit", row->rate_unit);
    json_real(out, "deviation", row->count ? row->deviation / row->count : NAN);
    json_real(out, "coverage", row->coverage);
    json_text(out, "unavailable", row->unavailable);
    json_close(out, '}');
}

// Values add up. The rate is the mean over the time for which there is one.
static CountRow join_rows(const CountInterval *first, size_t count, size_t index)
{
    CountRow sum = {.event = first->rows.items[index].event, .value = NAN, .coverage = NAN};
    double timed = 0;
    for (const CountInterval *interval = first; interval < first + count; interval++) {
        const CountRow *row = index < interval->rows.count ? &interval->rows.items[index] : NULL;
        if (!row || isnan(row->value))
            continue;
        sum.value = (isnan(sum.value) ? 0 : sum.value) + row->value;
        sum.unit = row->unit;
        if (isnan(row->rate) || !row->rate_unit ||
            (sum.rate_unit && strcmp(sum.rate_unit, row->rate_unit) != 0))
            continue;
        sum.rate_unit = row->rate_unit;
        sum.rate += row->rate * interval->seconds;
        timed += interval->seconds;
    }
    sum.rate = timed ? sum.rate / timed : NAN;
    return sum;
}

static void write_intervals(Buffer *out, const CountFile *file)
{
    size_t step = (file->intervals.count + MOST_INTERVALS - 1) / MOST_INTERVALS;
    json_count(out, "joined", step);
    json_open(out, "intervals", '[');
    for (size_t at = 0; at < file->intervals.count; at += step) {
        const CountInterval *first = &file->intervals.items[at];
        size_t count = MIN(step, file->intervals.count - at);
        json_open(out, NULL, '{');
        json_real(out, "time", first[count - 1].time);
        json_open(out, "rows", '[');
        for (size_t i = 0; i < first->rows.count; i++) {
            CountRow row = join_rows(first, count, i);
            write_row(out, &row);
        }
        json_close(out, ']');
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_counters(Buffer *out, const char *path, const CountFile *file)
{
    json_open(out, NULL, '{');
    json_text(out, "path", path);
    json_text(out, "title", file->title);
    json_real(out, "seconds", file->seconds);
    json_open(out, "rows", '[');
    VEC_EACH (row, &file->rows)
        write_row(out, row);
    json_close(out, ']');
    write_intervals(out, file);
    json_close(out, '}');
}

Error *page_add_counters(Page *page, const char *path)
{
    MappedFile mapped = {0};
    TRY(file_map(path, &mapped));
    CountFile file;
    Error *error = count_file_parse(path, cursor_over(mapped.data, mapped.size, 0), &file);
    if (!error)
        write_counters(&page->counters, path, &file);
    count_file_deinit(&file);
    file_unmap(&mapped);
    return error;
}
