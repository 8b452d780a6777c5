#include "stat/counters.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

// One event's meters, added up.
typedef struct {
    double estimate;
    double enabled, running;
    double enabled_if_ran;  // only of those that got a turn
} Sum;

typedef struct {
    CounterValue meter;
    Sum *sums;  // by event
} Adding;

void counters_start(const Counters *counters)
{
    VEC_EACH (counter, &counters->all)
        if (counter->leads)
            ioctl(counter->fd, PERF_EVENT_IOC_ENABLE, 0);
}

static void add_counter(Adding *adding, const Counter *counter, CounterValue value, bool ends_meter)
{
    CounterValue *meter = &adding->meter;
    *meter = (CounterValue){meter->value + value.value, MAX(meter->enabled, value.enabled),
                            meter->running + value.running};
    if (!ends_meter)
        return;
    Sum *sum = &adding->sums[counter->event];
    double enabled = (double)meter->enabled;
    double running = fmin((double)meter->running, enabled);
    sum->enabled += enabled;
    sum->running += running;
    if (counter->is_partial || running > 0) {
        sum->estimate += (double)meter->value * (counter->is_partial ? 1 : enabled / running);
        sum->enabled_if_ran += enabled;
    }
    *meter = (CounterValue){0};
}

static Reading reading_of(const Sum *sum, bool may_sleep)
{
    // No thread ran, so nothing happened. Otherwise the kernel gave the counter up at once.
    if (sum->enabled == 0 && may_sleep)
        return (Reading){0, 1};
    if (sum->running == 0)
        return (Reading){NAN, 0};
    return (Reading){sum->estimate * (sum->enabled / sum->enabled_if_ran),
                     sum->running / sum->enabled};
}

static void fill_period(const Counts *counts, const Sum *sums, bool may_sleep, Period *period)
{
    period->readings.count = 0;
    for (size_t i = 0; i < counts->events.count; i++)
        VEC_PUSH(&period->readings, counts->states.items[i].unavailable
                                        ? (Reading){NAN, 0}
                                        : reading_of(&sums[i], may_sleep));
}

// Only the leader fails to be read; the others stand still.
static void give_up_group(Counts *counts, uint32_t leader)
{
    for (size_t i = 0; i < counts->events.count; i++)
        if (counts->events.items[i].group == counts->events.items[leader].group)
            counts_mark_unavailable(counts, i, xstrdup("no counter is free to pin"));
}

void counters_read(Counters *counters, Period *whole, Period *recent)
{
    Counts *counts = counters->counts;
    Adding since_start = {.sums = xcalloc(counts->events.count, sizeof(Sum))};
    Adding since_last = {.sums = xcalloc(counts->events.count, sizeof(Sum))};
    VEC_EACH (counter, &counters->all) {
        CounterValue last = counter->last;
        CounterValue now;
        if (read(counter->fd, &now, sizeof now) != sizeof now) {
            give_up_group(counts, counter->event);
            now = last;
        }
        counter->last = now;
        bool ends_meter = counter == &VEC_LAST(&counters->all) || !counter[1].joins_meter;
        add_counter(&since_start, counter, now, ends_meter);
        CounterValue step = {now.value - MIN(last.value, now.value),
                             now.enabled - MIN(last.enabled, now.enabled),
                             now.running - MIN(last.running, now.running)};
        add_counter(&since_last, counter, step, ends_meter);
    }
    if (whole)
        fill_period(counts, since_start.sums, counts->target.scope == SCOPE_PROCESS, whole);
    if (recent)
        fill_period(counts, since_last.sums, counts->target.scope != SCOPE_CPUS, recent);
    free(since_start.sums);
    free(since_last.sums);
}

void counters_close(Counters *counters)
{
    VEC_EACH (counter, &counters->all)
        close(counter->fd);
    VEC_FREE(&counters->all);
}
