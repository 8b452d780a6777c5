#include "text/text.h"
#include "stat/format/formats.h"
#include "stat/format/words.h"

enum {
    COUNT_WIDTH = 15
};

// To the right if `width` is positive, else to the left.
static void write_padded(Buffer *out, const char *text, int width)
{
    char *padded = xformat("%*s", width, text);
    write_printable(out, padded);
    free(padded);
}

static void write_series_cell(Buffer *out, const NamedEvent *event, const char *text)
{
    write_padded(out, text, 2 + MAX((int)strlen(event->name), COUNT_WIDTH - 2));
}

static void write_interval(Buffer *out, const Counts *counts, size_t index)
{
    if (index == 0) {
        buffer_format(out, "%9s", "seconds");
        VEC_EACH (event, &counts->events)
            write_series_cell(out, event, event->name);
        VEC_PUSH(out, '\n');
    }
    const Period *period = &counts->intervals.items[index];
    buffer_format(out, "%9.3f", period->end);
    for (size_t i = 0; i < counts->events.count; i++) {
        char *count = describe_count(&counts->events.items[i], period->readings.items[i].count);
        write_series_cell(out, &counts->events.items[i], count);
        free(count);
    }
    VEC_PUSH(out, '\n');
}

static void write_total(Buffer *out, const Counts *counts, const Period *mean, size_t index,
                        int name_width)
{
    const NamedEvent *event = &counts->events.items[index];
    char *count = describe_count(event, mean->readings.items[index].count);
    char *rate = describe_rate(counts, mean, index);
    char *caveats = describe_caveats(counts, mean, index);
    write_padded(out, count, COUNT_WIDTH);
    buffer_format(out, "  ");
    write_padded(out, event->name, -name_width - 2);
    if (*rate)
        write_padded(out, rate, *caveats ? -22 : 0);
    if (*caveats) {
        buffer_format(out, "%s(", *rate ? " " : "");
        write_printable(out, caveats);
        VEC_PUSH(out, ')');
    }
    VEC_PUSH(out, '\n');
    free(caveats);
    free(rate);
    free(count);
}

static void write_end(Buffer *out, const Counts *counts)
{
    Period mean = counts_mean(counts);
    char *target = describe_target(counts);
    char *times = describe_times(counts, &mean);
    buffer_format(out, "%sCounts of %s\n\n", counts->intervals.count ? "\n" : "", target);
    int name_width = 0;
    VEC_EACH (event, &counts->events)
        name_width = MAX(name_width, (int)strlen(event->name));
    for (size_t i = 0; i < counts->events.count; i++)
        write_total(out, counts, &mean, i, name_width);
    buffer_format(out, "\n%s\n", times);
    free(times);
    free(target);
    VEC_FREE(&mean.readings);
}

const CountFormat counts_as_text = {"text", "txt", write_interval, write_end};
