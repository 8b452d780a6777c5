// Work that takes a known amount of CPU time, however loaded the machine is.
#pragma once

#include "check.h"

#include <time.h>

#define NOT_A_TAIL_CALL __asm__ volatile("")

static inline __attribute__((always_inline)) long cpu_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

#define FOR_MILLISECONDS(n) \
    for (long end = cpu_microseconds() + (n)*1000L; cpu_microseconds() < end;)

static FUNCTION void spin(int milliseconds)
{
    FOR_MILLISECONDS(milliseconds)
    for (volatile int i = 0; i < 50000; i++) {
    }
}
