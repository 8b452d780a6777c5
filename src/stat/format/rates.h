// The figure that gives a count its meaning: instructions per cycle, a share of misses, or failing
// those its rate in time.
#pragma once

#include "stat/counts.h"

typedef struct {
    double value;  // NAN if there is none
    char unit[48];
} Rate;

Rate count_rate(const Counts *counts, const Period *period, size_t event);
