// The analysis of a loop or of chosen blocks, with all that it takes to show it. It points into
// the module that it came from.
#pragma once

#include "pipeline/route.h"

enum {
    DEFAULT_TIMELINE_ITERATIONS = 3,
};

typedef struct {
    const Core *core;
    uint32_t timeline_iterations;
    bool intel_syntax;
    const bool *is_rare;  // as for route_around
} StudyOptions;

typedef struct {
    const char *function;
    uint64_t address;          // of the loop's entry, or of the first chosen block
    const HoneSource *source;  // or NULL
    U64Vec blocks;             // the addresses of those that one iteration passes through
    size_t loop_blocks;        // all that the loop has; 0 for chosen blocks
    Error *failure;            // why `analysis` is empty, or NULL
    Analysis analysis;
    StringVec texts;  // of analysis.insns
} Study;

typedef VEC(Study) Studies;

// The loop has no sub-loops.
Study study_loop(const HoneFunction *function, const HoneLoop *loop, const StudyOptions *options,
                 Decoder *decoder);
// There is at least one block.
Study study_blocks(const HoneFunction *function, const Route *blocks, const StudyOptions *options,
                   Decoder *decoder);
void study_deinit(Study *study);
