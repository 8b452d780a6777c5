#include "stat/counts.h"

#include <math.h>

void counts_mark_unavailable(Counts *counts, size_t event, char *reason)
{
    EventState *state = &counts->states.items[event];
    if (state->unavailable)
        free(reason);
    else
        state->unavailable = reason;
}

Period counts_mean(const Counts *counts)
{
    Period mean = {0};
    VEC_ZEROED(&mean.readings, counts->events.count);
    double runs = (double)counts->runs.count;
    VEC_EACH (run, &counts->runs) {
        mean.seconds += run->seconds / runs;
        mean.user += run->user / runs;
        mean.system += run->system / runs;
        for (size_t i = 0; i < counts->events.count; i++) {
            mean.readings.items[i].count += run->readings.items[i].count;
            mean.readings.items[i].coverage += run->readings.items[i].coverage;
        }
    }
    VEC_EACH (reading, &mean.readings)
        *reading = (Reading){reading->count / runs, reading->coverage / runs};
    mean.end = mean.seconds;
    return mean;
}

// Of the runs' lengths if `event` is SIZE_MAX.
static double deviation(const Periods *runs, size_t event)
{
    double seen = 0;
    double mean = 0;
    double squares = 0;
    VEC_EACH (run, runs) {
        double value = event == SIZE_MAX ? run->seconds : run->readings.items[event].count;
        double step = value - mean;
        mean += step / ++seen;
        squares += step * (value - mean);
    }
    return seen > 1 ? sqrt(squares / (seen - 1)) : NAN;
}

double counts_deviation(const Counts *counts, size_t event)
{
    return deviation(&counts->runs, event);
}

double counts_seconds_deviation(const Counts *counts)
{
    return deviation(&counts->runs, SIZE_MAX);
}

static void periods_free(Periods *periods)
{
    VEC_EACH (period, periods)
        VEC_FREE(&period->readings);
    VEC_FREE(periods);
}

void counts_deinit(Counts *counts)
{
    VEC_FREE(&counts->target.cpus);
    named_events_deinit(&counts->events);
    VEC_EACH (state, &counts->states)
        free(state->unavailable);
    VEC_FREE(&counts->states);
    periods_free(&counts->runs);
    periods_free(&counts->intervals);
}
