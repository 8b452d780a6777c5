// The flow that balances at every vertex and lies nearest to noisy estimates of it.
#pragma once

#include "base/vec.h"

typedef struct {
    uint32_t from, to;
    double estimate, variance;  // the variance is positive
    double flow;                // the result, which may be negative
} NoisyArc;

typedef VEC(NoisyArc) NoisyArcs;

// The part of the work that depends only on the ends of the arcs.
typedef struct Fitter Fitter;

// The last vertex is the outside, which need not balance.
Fitter *fitter_create(const NoisyArcs *arcs, uint32_t vertex_count);
// Minimizes the sum of squared errors, each over its variance.
void fitter_fit(Fitter *fitter, NoisyArcs *arcs);
void fitter_destroy(Fitter *fitter);
