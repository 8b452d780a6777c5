// Trying other copies against those that are kept.
//
// Among several choices that are no better, one will often seem to be. So a challenger must win
// twice, in separate measurements. The figure that is reported in the end comes from a third.
#pragma once

#include "tune/job.h"

typedef struct {
    const char *text;  // for the record
    const OptimizeOptions *recipe;
    bool is_heap_only;  // only the programs that carry the heap's settings differ
    // With too few rounds to prove anything, the first need only show a gain.
    ComparePlan first, second;
} Challenger;

typedef enum {
    CONTEST_LOST,
    CONTEST_TOO_LARGE,
    CONTEST_WON
} ContestEnd;

// If it wins, its copies are the kept ones. One that cannot be built has only lost.
Error *contest(TuneJob *job, const Challenger *challenger, ContestEnd *end);
