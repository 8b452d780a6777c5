// Adds samples for the time that threads spend off their CPUs.
//
// The kernel tells of each context switch, so the length of every wait is exact, and a thread that
// stays asleep costs nothing. Only where it waits must be found, by a look at /proc about once a
// period. A short wait is seldom seen, so a thread's waits pool their time by their length, and
// each that is seen takes what its pool holds.
#pragma once

#include "record/collector.h"

typedef struct {
    uint32_t stack;  // NONE if it is not known
    RunState state;
} WaitSpot;

enum {
    LENGTH_RANKS = 32  // each a third longer than the last
};

typedef struct {
    uint64_t time;
    WaitSpot spot;  // of the last that was seen
} WaitPool;

typedef enum {
    PHASE_GONE,
    PHASE_ON_CPU,
    PHASE_PREEMPTED,
    PHASE_BLOCKED,
} WaiterPhase;

// Times are nanoseconds.
typedef struct {
    uint32_t pid, tid;
    WaiterPhase phase;
    uint64_t began, since;  // the phase; and the part of it that has no samples yet
    uint64_t remainder;     // of what was paid out in whole periods
    uint32_t last_stack;    // at which it was seen to run, or NONE
    int64_t unsampled;      // time on a CPU that the clock's samples do not account for
    uint64_t cpus;          // a bit for each that it ran on
    uint64_t ready;         // how much of the kernel's count of such time has had samples
    uint64_t seen_at;       // when the present wait was found at `spot`, or 0
    WaitSpot spot;
    WaitPool pools[LENGTH_RANKS];
} Waiter;

typedef struct {
    Collector *collector;
    uint64_t period;
    size_t stack_bytes;
    bool sees_kernel;
    // The rest is private.
    VEC(Waiter) all;
    Map by_tid;
    size_t alive;
    uint64_t pause;
    bool has_new_wait;
    Buffer stack;
} Waits;

// For a process that is already running. Fails if its threads may not be looked at.
Error *waits_attach(Waits *waits, uint32_t pid, uint64_t now);
// An EventHandler, which passes all events on to the collector.
void waits_take(void *context, const Event *event);
// All events up to `now` have been taken. Returns the time until the next look.
uint64_t waits_look(Waits *waits, uint64_t now);
// Pays out the rest, and releases `waits`.
void waits_finish(Waits *waits, uint64_t now);
