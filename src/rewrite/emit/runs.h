// All new code, by the function whose frame it runs in. That is the name that it must go by.
#pragma once

#include "rewrite/emit/output.h"

typedef struct {
    uint64_t function;  // its old address
    Range range;
    const FrameRun *run;
    const Image *image;  // that holds it
    FragmentKind kind;
} PlacedRun;

typedef VEC(PlacedRun) PlacedRuns;

// Sorted by function.
void list_runs(const Output *output, PlacedRuns *runs);
// Those of the function at this old address, as a view that is not to be freed.
PlacedRuns runs_of(const PlacedRuns *runs, uint64_t function);

// The run that a call of the copy enters.
Range entry_run(const Image *image);
