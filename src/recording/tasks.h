// The threads that events speak of, and what each is in the recording.
#pragma once

#include "recording/unwind/roots.h"

typedef struct {
    char name[16];       // as the kernel limits it; empty until it is known
    uint32_t process;    // in the recording, or NONE: that of the main thread counts for all
    uint32_t thread;     // likewise, and valid only while it belongs to that process
    uint64_t next_scan;  // of a main thread: the time until which /proc is not asked for mappings
    Roots roots;
} Task;

typedef struct {
    VEC(Task) all;
    Map by_tid;
} Tasks;

// Added if new. The pointer lasts until the next is.
Task *task_at(Tasks *tasks, uint32_t tid);
// Under the names that it and its main thread have now.
uint32_t task_thread(Tasks *tasks, Recording *recording, uint32_t pid, uint32_t tid);
void tasks_deinit(Tasks *tasks);
