// The clock that traced threads read: the cycle counter if the kernel trusts it on all cores.
#pragma once

#include "base/memory.h"
#include "os/clock.h"

typedef struct {
    bool is_system;  // the ticks are CLOCK_MONOTONIC's
    uint64_t start_ticks, start_ns;
    uint64_t scale;  // nanoseconds in 2^32 ticks
} TraceClock;

// Measures the counter's rate between these two. The trace starts at the second.
void clock_begin(TraceClock *clock, bool wants_system);
void clock_calibrate(TraceClock *clock);

uint64_t clock_ticks(const TraceClock *clock);

// Since the start.
static inline uint64_t clock_ns(const TraceClock *clock, uint64_t ticks)
{
    uint64_t since = ticks - clock->start_ticks;
    return (int64_t)since < 0 ? 0 : (uint64_t)((unsigned __int128)since * clock->scale >> 32);
}

static inline uint64_t clock_now(const TraceClock *clock)
{
    return clock_ns(clock, clock_ticks(clock));
}
