// What counters counted, and the figures that follow from that.
#pragma once

#include "os/events/names.h"

typedef struct {
    double count;     // scaled up to the whole time; NAN if it cannot be had
    double coverage;  // the share of the time for which it had a counter
} Reading;

// One run, or one interval of a run.
typedef struct {
    double end, seconds;    // the end is counted from the start of the run
    double user, system;    // of a whole run of a command; else NAN
    VEC(Reading) readings;  // by event
} Period;

typedef VEC(Period) Periods;

typedef enum {
    SCOPE_COMMAND,
    SCOPE_PROCESS,
    SCOPE_CPUS,
} CountScope;

typedef struct {
    CountScope scope;
    uint32_t pid;
    U32Vec cpus;
    char *const *argv;  // NULL if there is no command
} CountTarget;

// How an event was counted in the end.
typedef struct {
    char *unavailable;  // why not at all, or NULL
    bool is_denied;     // and that is for lack of permission
    bool user_only;     // kernel mode was not permitted
    bool from_usage;    // it is the kernel's ordinary accounting, and so is known for whole runs
} EventState;

typedef struct {
    CountTarget target;
    NamedEvents events;
    VEC(EventState) states;  // by event
    Periods runs, intervals;
} Counts;

// Takes over `reason`. The first one given is kept.
void counts_mark_unavailable(Counts *counts, size_t event, char *reason);
// The mean of the runs. Free its readings.
Period counts_mean(const Counts *counts);
// The standard deviation between runs; NAN for a single one.
double counts_deviation(const Counts *counts, size_t event);
double counts_seconds_deviation(const Counts *counts);
void counts_deinit(Counts *counts);
