// Names for generated code. A runtime appends a line "START SIZE NAME" to /tmp/perf-PID.map for
// each function, some at once and some only when they exit.
#pragma once

#include "recording/recording.h"

#include <stdio.h>

typedef struct {
    uint32_t pid, module;
    uint32_t own_pid;  // differs in a container; 0 if the process is of the past
    int folder;        // its /tmp, which this keeps from vanishing with a container; or -1
    FILE *file;        // NULL until it exists; it then outlasts a container
    VEC(RecordedSymbol) symbols;  // in the order of the file; a recorded one has no name left
    U64Vec unnamed;               // sampled addresses
    bool has_news;
} JitMap;

typedef struct {
    bool is_past;  // /proc is not asked
    VEC(JitMap) all;
    Map by_pid;  // to an index plus one
} JitMaps;

// Adds the frame to the recording, with a module for the process.
uint32_t jit_frame(JitMaps *maps, Recording *recording, uint32_t pid, uint64_t address,
                   bool is_return);
// Reads the lines that are new, and adds to the recording the symbols that its frames need.
void jit_maps_update(JitMaps *maps, Recording *recording);
void jit_maps_deinit(JitMaps *maps);
