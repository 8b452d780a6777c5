// Turns the events of sampled processes into a recording.
#pragma once

#include "recording/kernel_symbols.h"
#include "recording/unwind/roots.h"

typedef struct {
    char name[16];       // as the kernel limits it; empty until it is known
    uint32_t process;    // in the recording, or NONE: that of the main thread counts for all
    uint32_t thread;     // likewise, and valid only while it belongs to that process
    uint64_t next_scan;  // of a main thread: the time until which /proc is not asked for mappings
    Roots roots;
} Task;

typedef struct {
    Recording *recording;
    bool has_stacks;
    Spaces spaces;
    VEC(Task) tasks;
    Map tasks_by_tid;  // to an index plus one
    Unwinder unwinder;
    KernelSymbols kernel;
    Walk walk;
    U32Vec kernel_frames;
    uint64_t samples, throttles, last_time;
} Collector;

void collector_init(Collector *collector, Recording *recording, bool has_stacks);
// An EventHandler.
void collector_take(void *context, const Event *event);
// Reads the name and mappings of a process that is already running.
void collector_scan(Collector *collector, uint32_t pid);
void collector_deinit(Collector *collector);
