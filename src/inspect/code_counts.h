// A profile's counts for the blocks, edges and loops of the API's graphs. `counts` is NULL for a
// function that never ran.
#pragma once

#include "hone/hone.h"
#include "profile/profile.h"
#include "text/text.h"

typedef struct {
    uint64_t runs;        // how often it was entered; NO_NUMBER if the profile cannot say
    uint64_t iterations;  // of all its runs
    double trips;         // of one run on average; NAN if that is not known
} LoopCounts;

const FunctionCounts *counts_of_function(const Profile *profile, const HoneFunction *function);
uint64_t count_of_block(const FunctionCounts *counts, const HoneBlock *block);
// NO_NUMBER for an exception, and for a jump through a table that other jumps share.
uint64_t count_of_edge(const FunctionCounts *counts, const HoneEdge *edge);
LoopCounts counts_of_loop(const FunctionCounts *counts, const HoneLoop *loop);

const HoneInstruction *last_instruction(const HoneBlock *block);
