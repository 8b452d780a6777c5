// Runs a loop through a model of an out-of-order core.
#pragma once

#include "pipeline/body.h"

// The cycles in which one instruction of one iteration did things, counted from the first.
typedef struct {
    uint32_t issued;
    uint32_t load_started, loaded;  // both 0 unless it loads and then does more
    uint32_t started, finished;
    uint32_t retired;
} Passage;

typedef VEC(Passage) Timeline;

typedef struct {
    bool endless_window;  // as if the core could hold any number of operations
    uint32_t timeline_iterations;
} SimulationPlan;

// Cycles per iteration once the loop has settled. Adds the first iterations to `timeline`.
double simulate(const Body *body, SimulationPlan trial, Timeline *timeline);
