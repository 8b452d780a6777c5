#include "stat/format/words.h"

#include "stat/format/rates.h"
#include "text/text.h"

#include <math.h>

char *describe_target(const Counts *counts)
{
    const CountTarget *target = &counts->target;
    Buffer text = {0};
    if (target->scope == SCOPE_PROCESS)
        buffer_format(&text, "process %u", target->pid);
    if (target->scope == SCOPE_CPUS)
        buffer_format(&text, "%zu CPU%s", target->cpus.count, target->cpus.count == 1 ? "" : "s");
    if (target->scope != SCOPE_COMMAND && target->argv)
        buffer_format(&text, ", during");
    write_command(&text, target->argv);
    if (counts->runs.count > 1)
        buffer_format(&text, ", the mean of %zu runs", counts->runs.count);
    return buffer_text(&text);
}

char *describe_count(const NamedEvent *event, double count)
{
    double value = count * event->scale;
    Buffer text = {0};
    if (isnan(count))
        buffer_format(&text, "unavailable");
    else if (event->unit && strcmp(event->unit, "ns") == 0)
        buffer_format(&text, "%.2f ms", value / 1e6);
    else if (event->unit || event->scale != 1)
        buffer_format(&text, "%.2f %s", value, event->unit ? event->unit : "");
    else if (count < 100 && count != round(count))
        buffer_format(&text, "%.1f", count);
    else
        write_count(&text, (uint64_t)fmin(round(count), 0x1p63));
    return buffer_text(&text);
}

char *describe_rate(const Counts *counts, const Period *period, size_t event)
{
    Rate rate = count_rate(counts, period, event);
    if (isnan(rate.value))
        return xstrdup("");
    const char *prefix = "";
    for (size_t i = 0; i < 3 && rate.value >= 1000; i++) {
        prefix = (const char *[]){"k", "M", "G"}[i];
        rate.value /= 1000;
    }
    return xformat("%.2f%s%s%s", rate.value, prefix, *rate.unit == '%' ? "" : " ", rate.unit);
}

const char *why_unavailable(const Counts *counts, const Period *mean, size_t event)
{
    if (!isnan(mean->readings.items[event].count))
        return NULL;
    const char *reason = counts->states.items[event].unavailable;
    return reason ? reason : "never got a counter; count fewer events, or for longer";
}

static void add_caveat(Buffer *text, const char *words)
{
    buffer_format(text, "%s%s", text->count ? "; " : "", words);
}

char *describe_caveats(const Counts *counts, const Period *mean, size_t event)
{
    const char *reason = why_unavailable(counts, mean, event);
    if (reason)
        return xstrdup(reason);
    const EventState *state = &counts->states.items[event];
    Reading reading = mean->readings.items[event];
    Buffer text = {0};
    if (counts->runs.count > 1 && reading.count > 0)
        buffer_format(&text, "+-%.1f%%", 100 * counts_deviation(counts, event) / reading.count);
    if (reading.coverage < 0.9995) {
        add_caveat(&text, "counted");
        buffer_format(&text, " %.1f%% of the time", 100 * reading.coverage);
    }
    if (state->from_usage)
        add_caveat(&text, "from getrusage");
    else if (state->user_only)
        add_caveat(&text, "user mode only");
    return buffer_text(&text);
}

char *describe_times(const Counts *counts, const Period *mean)
{
    Buffer text = {0};
    write_seconds(&text, mean->seconds);
    if (counts->runs.count > 1)
        buffer_format(&text, " +-%.1f%%", 100 * counts_seconds_deviation(counts) / mean->seconds);
    buffer_format(&text, " elapsed");
    if (!isnan(mean->user)) {
        buffer_format(&text, ", ");
        write_seconds(&text, mean->user);
        buffer_format(&text, " user, ");
        write_seconds(&text, mean->system);
        buffer_format(&text, " system");
    }
    return buffer_text(&text);
}
