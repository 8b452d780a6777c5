// How each thread's time divides into running and waiting. It waits while it is in a recorded call
// that may block; all else counts as running.
#pragma once

#include "trace/filter.h"

typedef enum {
    WAITS_FOR_LOCK,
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
} ThreadTimes;

Error *summarize_thread(const Trace *trace, const TraceFilter *filter, uint32_t thread,
                        ThreadTimes *times);
