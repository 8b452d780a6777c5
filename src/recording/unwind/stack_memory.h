// The stack of a sampled thread: a copy that was taken with the sample, or the process's own memory
// as it is now.
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

typedef struct {
    Cursor window;  // its base is an address
    uint32_t pid;   // whose memory to read when that is not enough, or 0
    Buffer copy;
} StackMemory;

bool stack_memory_read(StackMemory *memory, uint64_t address, uint64_t *word);
// Fills `copy` with as much of the range as can be read.
Cursor read_process_memory(uint32_t pid, uint64_t address, size_t size, Buffer *copy);
