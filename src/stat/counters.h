// Opens and reads the kernel's counters for a list of events.
//
// When there are more events than the CPU has counters, the kernel lets them take turns, and says
// for how long each was enabled and for how long it really ran. The count is scaled by that ratio.
// On a hybrid CPU a thread's counter also stands still while the thread is on the other kind of
// core. So the counters that one thread has for one event are taken together, as a "meter": their
// running times add up to the enabled time unless they had to take turns.
#pragma once

#include "stat/counts.h"

#include <sys/types.h>

typedef struct {
    uint64_t value, enabled, running;
} CounterValue;

typedef struct {
    int fd;
    uint32_t event;
    bool leads;         // its group
    bool joins_meter;   // of the counter before it
    bool is_partial;    // its meter covers only some kinds of core, and so must not be scaled
    CounterValue last;  // at the last reading
} Counter;

typedef struct {
    Counts *counts;
    VEC(Counter) all;
    size_t online_cpus;
} Counters;

// Opens counters for `counts->target`, and notes in `counts` what cannot be had. `child` is the
// command, before its exec, at which counting starts; for other scopes it is not used.
void counters_open(Counters *counters, Counts *counts, pid_t child);
// Starts those of a process or of CPUs.
void counters_start(const Counters *counters);
// The readings since the last call go in `recent`, and at the end those since the start in `whole`.
// Either may be NULL.
void counters_read(Counters *counters, Period *whole, Period *recent);
void counters_close(Counters *counters);

// Returns a descriptor, or -1 with errno set.
int open_perf_event(const struct perf_event_attr *attr, pid_t pid, int cpu, int group);
// Whether this process could count the event, in user mode at least.
bool event_can_be_counted(const NamedEvent *event);
