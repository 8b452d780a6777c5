// How each thread's time divides into running, which is having a CPU, and waiting. The waiting is
// divided by the recorded calls that may block, and what those leave is being ready, or unknown.
#pragma once

#include "trace/filter.h"

typedef enum {
    WAITS_FOR_LOCK,    // or on a bare futex
    WAITS_FOR_SIGNAL,  // on a condition variable, a semaphore or a barrier
    WAITS_FOR_IO,
    WAITS_OTHERWISE,  // sleeps, or waits for a thread or a process to end
    WAIT_KIND_COUNT,
    DOES_NOT_WAIT = WAIT_KIND_COUNT
} WaitKind;

WaitKind wait_kind_of(const TraceName *name);

typedef struct {
    uint64_t events;
    uint64_t total_ns, running_ns, waiting_ns[WAIT_KIND_COUNT];
    uint64_t ready_ns, other_ns;
    bool is_estimated;  // its CPU time is not known for this stretch
} ThreadTimes;

Error *summarize_thread(const Trace *trace, const TraceFilter *filter, uint32_t thread,
                        ThreadTimes *times);
