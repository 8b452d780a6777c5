// Samples a process and its descendants where perf_event_open is forbidden.
//
// A running thread that has used another period of CPU time is stopped with ptrace, read, and let
// go. It is traced only for that moment, so its signals and children need no passing on.
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "os/proc.h"
#include "recording/event.h"

typedef struct {
    uint32_t pid, tid;
    ThreadState state;
    uint64_t state_time;    // when that was read
    uint64_t sampled_time;  // how much of its CPU time is accounted for
    bool is_held;           // traced, and about to stop
    // These are kept for main threads.
    uint64_t image, maps_time;
} TimedThread;

typedef struct {
    EventHandler *handler;
    void *context;
    uint64_t period;  // nanoseconds
    size_t stack_bytes;
    uint32_t root;
    uint32_t own_child;  // whose exit status someone else waits for, or 0
    // The rest is private.
    VEC(TimedThread) threads;
    Map by_tid;  // to an index plus one
    uint64_t next_tick, next_scan;
    Buffer stack;
    bool has_signals;
} Timer;

// Fails if the root cannot be traced. Release `timer` even then.
Error *timer_start(Timer *timer);
// Call this on SIGCHLD, and after the number of nanoseconds that it last returned. It uses
// SIGALRM, and puts off Ctrl-Z until no thread is held.
uint64_t timer_poll(Timer *timer);
// Lets go of all threads.
void timer_close(Timer *timer);
