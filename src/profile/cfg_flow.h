// A function's graph in the form that inference takes. Whoever has evidence marks counts as known,
// and gets a profile of the function back.
#pragma once

#include "profile/flow.h"
#include "profile/profile.h"
#include "program/cfg.h"

// Node i is block i. Edge 0 is the way in for calls; the others are sorted by their two ends.
FlowGraph cfg_flow_graph(const Cfg *cfg);
// NULL if the graph has no such edge.
FlowCount *cfg_flow_edge(const FlowGraph *graph, uint32_t from, uint32_t to);
// The counts as they stand, with no indirect targets.
FunctionCounts cfg_flow_counts(const Cfg *cfg, const FlowGraph *graph);
// Infers the rest first, and releases the graph.
FunctionCounts cfg_flow_finish(const Cfg *cfg, FlowGraph *graph);

// The address that a profile gives as the source of the edges from a block or a table.
uint64_t cfg_edge_source(const Cfg *cfg, uint32_t block);
