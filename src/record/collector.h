// Turns the events of sampled processes into a recording.
#pragma once

#include "recording/kernel_symbols.h"
#include "recording/tasks.h"

typedef struct {
    Recording *recording;
    bool has_stacks;
    Spaces spaces;
    Tasks tasks;
    Unwinder unwinder;
    KernelSymbols kernel;
    Walk walk;
    U32Vec kernel_frames;
    uint64_t samples, throttles, last_time;
} Collector;

void collector_init(Collector *collector, Recording *recording, bool has_stacks);
// An EventHandler.
void collector_take(void *context, const Event *event);
// The two halves of taking a sample. The stack may be NONE in the kernel.
uint32_t collector_user_stack(Collector *collector, const Event *event);
void collector_add(Collector *collector, uint32_t pid, uint32_t tid, Sample sample);
// Reads the name and mappings of a process that is already running.
void collector_scan(Collector *collector, uint32_t pid);
void collector_deinit(Collector *collector);
