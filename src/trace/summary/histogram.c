#include "trace/summary/histogram.h"

#include <math.h>

// Each power of two is divided into equal buckets, and small numbers have one each.
enum {
    STEP_BITS = 5,
    STEPS = 1 << STEP_BITS,
};

static uint32_t bucket_of(uint64_t value)
{
    unsigned shift = 63 - (unsigned)__builtin_clzll(value | STEPS) - STEP_BITS;
    return shift * STEPS + (uint32_t)(value >> shift);
}

static uint64_t middle_of(uint32_t bucket)
{
    unsigned shift = bucket < STEPS ? 0 : bucket / STEPS - 1;
    return ((uint64_t)(bucket - shift * STEPS) << shift) + ((uint64_t)1 << shift) / 2;
}

static void make_room(Histogram *histogram, uint32_t bucket)
{
    U64Vec old = histogram->buckets;
    uint32_t old_first = old.count ? histogram->first_bucket : bucket;
    histogram->first_bucket = MIN(old_first, bucket);
    histogram->buckets = (U64Vec){0};
    VEC_ZEROED(&histogram->buckets,
               MAX(old_first + old.count, bucket + 1) - histogram->first_bucket);
    for (size_t i = 0; i < old.count; i++)
        histogram->buckets.items[old_first - histogram->first_bucket + i] = old.items[i];
    VEC_FREE(&old);
}

void histogram_add(Histogram *histogram, uint64_t value)
{
    uint32_t bucket = bucket_of(value);
    if (bucket - histogram->first_bucket >= histogram->buckets.count)
        make_room(histogram, bucket);
    histogram->buckets.items[bucket - histogram->first_bucket]++;
    histogram->least = histogram->count++ ? MIN(histogram->least, value) : value;
    histogram->most = MAX(histogram->most, value);
}

uint64_t histogram_percentile(const Histogram *histogram, double share)
{
    uint64_t rank = (uint64_t)ceil(share * (double)histogram->count);
    uint64_t seen = 0;
    for (uint32_t i = 0; i < histogram->buckets.count && rank < histogram->count; i++) {
        seen += histogram->buckets.items[i];
        uint64_t middle = middle_of(histogram->first_bucket + i);
        if (seen >= rank)
            return MIN(MAX(middle, histogram->least), histogram->most);
    }
    return histogram->most;
}

void histogram_deinit(Histogram *histogram)
{
    VEC_FREE(&histogram->buckets);
}
