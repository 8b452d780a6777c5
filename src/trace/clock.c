#include "trace/clock.h"

#include "arch/cpu.h"
#include "os/sysfs.h"

enum {
    CALIBRATION_NS = 5000000,  // which makes the rate right to about ten in a million
    TRIES = 8,
};

// The kernel takes a counter off this list once it sees the cores disagree.
static bool is_counter_trusted(void)
{
    char *list = sysfs_line("/sys/devices/system/clocksource/clocksource0/available_clocksource");
    bool is_listed = list && strstr(list, CYCLE_COUNTER_NAME " ");
    free(list);
    return is_listed;
}

uint64_t clock_ticks(const TraceClock *clock)
{
    return clock->is_system ? system_clock_ns(CLOCK_MONOTONIC) : read_cycle_counter();
}

// Reads both clocks at one moment, by the try that was least disturbed.
static void mark_start(TraceClock *clock)
{
    uint64_t narrowest = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t before = clock_ticks(clock);
        uint64_t ns = system_clock_ns(CLOCK_MONOTONIC);
        uint64_t width = clock_ticks(clock) - before;
        if (width < narrowest) {
            narrowest = width;
            clock->start_ticks = before + width / 2;
            clock->start_ns = ns;
        }
    }
}

void clock_begin(TraceClock *clock, bool wants_system)
{
    *clock = (TraceClock){.is_system = wants_system || !is_counter_trusted()};
    mark_start(clock);
}

void clock_calibrate(TraceClock *clock)
{
    TraceClock begun = *clock;
    while (!clock->is_system && system_clock_ns(CLOCK_MONOTONIC) - begun.start_ns < CALIBRATION_NS)
        nanosleep(&(struct timespec){0, CALIBRATION_NS / 10}, NULL);
    mark_start(clock);
    unsigned __int128 ns = clock->start_ns - begun.start_ns;
    clock->scale = clock->is_system
                       ? (uint64_t)1 << 32
                       : (uint64_t)((ns << 32) / MAX(clock->start_ticks - begun.start_ticks, 1));
}
