// What /proc says of one thread at this moment.
#pragma once

#include "base/memory.h"

typedef struct {
    char name[16];
    bool is_running;    // it has a core or wants one
    uint64_t cpu_time;  // nanoseconds
    uint64_t image;     // changes when the process calls exec
    uint32_t cpu;
} ThreadState;

// False if the thread has gone.
bool thread_state_read(uint32_t pid, uint32_t tid, ThreadState *state);
