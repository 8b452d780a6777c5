// The instructions of one iteration, taken from a function's graph.
#pragma once

#include "hone/hone.h"
#include "pipeline/analysis.h"

typedef VEC(const HoneBlock *) Route;

// The way around a loop that makes the fewest calls, and of those has the most instructions. It
// is empty if the loop repeats only by way of an exception. `is_rare` is NULL, or marks the blocks,
// by index, that were seldom or never seen to run; those are avoided before all else.
Route route_around(const HoneLoop *loop, const bool *is_rare);

// Analyses the blocks as one iteration. Release `analysis` even after an error.
Error *analyse_route(const Core *core, Decoder *decoder, const Route *route,
                     uint32_t timeline_iterations, Analysis *analysis);
