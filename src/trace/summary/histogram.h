// The spread of many numbers, in a few kilobytes at most. A zeroed one is empty.
#pragma once

#include "base/vec.h"

typedef struct {
    uint64_t count, least, most;
    uint32_t first_bucket;
    U64Vec buckets;
} Histogram;

void histogram_add(Histogram *histogram, uint64_t value);
// The least value that `share` of all are not above, to within 1.6%. 0 if there are none.
uint64_t histogram_percentile(const Histogram *histogram, double share);
void histogram_deinit(Histogram *histogram);
