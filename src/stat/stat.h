// Counts events while a command or a process runs.
#pragma once

#include "stat/counts.h"

typedef struct {
    unsigned runs;
    double interval;  // in seconds; 0 for no time series
    // Called as each interval ends, if not NULL.
    void (*on_interval)(void *context, const Counts *counts);
    void *context;
} StatPlan;

// Set the target and the events of `counts` first. `status` becomes the command's. The runs end
// early if one fails or is interrupted, and that one is kept only if it is the first. An error
// leaves the earlier runs in `counts`.
Error *count_events(const StatPlan *plan, Counts *counts, int *status);
