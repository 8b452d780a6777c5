// Where a thread is blocked, and what for. /proc tells that without stopping or waking it, so no
// system call of the thread's can fail or return short.
#pragma once

#include "base/memory.h"

// Recordings store these numbers.
#define THREAD_STATES(X) \
    X(RUNNING, "running") \
    X(READY, "ready") \
    X(LOCK, "lock") \
    X(IO, "io") \
    X(SLEEP, "sleep") \
    X(CHILD, "child") \
    X(OTHER, "other")

typedef enum {
#define X(state, name) STATE_##state,
    THREAD_STATES(X)
#undef X
    STATE_COUNT
} RunState;

extern const char *const state_names[STATE_COUNT];

typedef struct {
    int64_t call;  // the system call's number; -1 in a page fault or a stop
    uint64_t arguments[6];
    uint64_t stack, pc;
} BlockedAt;

// STATE_RUNNING if it has a CPU or wants one. STATE_OTHER, with no pc, if it may not be looked at.
RunState blocked_read(uint32_t pid, uint32_t tid, BlockedAt *at);
bool blocked_is_on_futex(const BlockedAt *at);

// Since the thread began, in nanoseconds. A running thread's lag by up to a tick.
typedef struct {
    uint64_t running, ready;
} CpuTimes;

// False if the thread has gone, or the kernel does not keep them.
bool cpu_times_read(uint32_t pid, uint32_t tid, CpuTimes *times);
// A thread that calls exec takes over the main one's id, and brings its own counts. True if one
// thread's running time cannot have gone from `before` to `after` in `elapsed`.
bool is_another_threads_time(uint64_t before, uint64_t after, uint64_t elapsed);
