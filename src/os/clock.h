// Times as plain numbers.
#pragma once

#include <stdint.h>
#include <sys/time.h>
#include <time.h>

static inline uint64_t nanoseconds_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static inline double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static inline uint64_t system_clock_ns(clockid_t which)
{
    struct timespec now;
    clock_gettime(which, &now);
    return nanoseconds_of(now);
}

static inline double monotonic_seconds(void)
{
    return (double)system_clock_ns(CLOCK_MONOTONIC) / 1e9;
}
