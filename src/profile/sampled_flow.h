// How often a function's blocks and edges ran, judged from where samples fell.
//
// A rate is in samples for each unit of cost, which is the time of one simple instruction: code
// that costs ten units and runs at a rate of 0.3 is expected to get three samples.
#pragma once

#include "profile/flow.h"
#include "program/cfg.h"

// Some of a code block's work, and the samples that it got.
typedef struct {
    uint32_t block;
    double cost, samples;
} Sighting;

typedef VEC(Sighting) Sightings;

typedef struct {
    VEC(double) nodes, edges;  // as in the graph
} Rates;

// `graph` is from cfg_flow_graph. Each code block has a sighting. `calls` is the rate at which the
// function is thought to be called, or 0.
Rates estimate_rates(const Cfg *cfg, const FlowGraph *graph, const Sightings *sightings,
                     double calls);
void rates_deinit(Rates *rates);
