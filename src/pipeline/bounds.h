// Limits on a loop's speed, each found as if there were no other.
#pragma once

#include "pipeline/body.h"

typedef struct {
    double cycles[MAX_PORTS];  // in one iteration
} PortLoad;

// Spreads the work as evenly as the ports allow. `by_step` has an element for each step.
void balance_ports(const Body *body, PortLoad *total, PortLoad *by_step);

typedef struct {
    uint32_t step;
    uint32_t latency;     // until the next link can start
    bool through_memory;  // the next link loads what this one passes on
} ChainLink;

typedef struct {
    VEC(ChainLink) links;  // in order; the first waits for the last
    uint32_t latency, iterations;
} CriticalChain;

// The cycle of dependencies with the most latency for each iteration that it spans. It has no links
// if no iteration waits for an earlier one.
void find_critical_chain(const Body *body, CriticalChain *chain);
