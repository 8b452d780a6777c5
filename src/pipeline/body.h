// One iteration of a loop as a graph of the stages of its instructions. The analyses in this folder
// work on it and know nothing of the instruction set.
#pragma once

#include "arch/cost.h"
#include "base/vec.h"

typedef VEC(Insn) InsnList;

typedef struct {
    Insn insn;
    Demand demand;
    bool taken;
    bool straddles;  // a branch on the core's branch boundary
    // The instruction whose store it loads, or NONE, and how many iterations earlier that ran.
    uint32_t store, store_distance;
    bool store_fits, store_renamed;
    uint64_t last_address;  // made up
    bool address_moves;
    Stage commit;  // of its store to the cache
    uint32_t first_node, node_count;
    uint32_t main_node;    // the one that computes, or else stores, or else loads
    uint32_t fetch_cycle;  // within the iteration
} BodyStep;

typedef struct {
    uint32_t from;      // a node
    uint32_t distance;  // in iterations; if 0, `from` comes first
    uint32_t latency;   // from the start of that node
    bool through_memory;
} Dependency;

typedef struct {
    uint32_t step;
    Stage stage;
    uint32_t first_input, input_count;
} BodyTask;

typedef struct {
    const Core *core;
    VEC(BodyStep) steps;
    VEC(BodyTask) nodes;
    VEC(Dependency) inputs;
    uint32_t slots;
    double fetch_cycles;
} Body;

// `path` runs over and over, after `lead_in` has run once. False if an instruction is unknown, in
// which case only the steps are there. Release `body` either way.
bool body_build(const Core *core, const InsnList *lead_in, const InsnList *path, Body *body);
void body_deinit(Body *body);

// The parts of body_build.

// Finds the store that each load reads, and charges for accesses that are split.
void follow_memory(Body *body, const InsnList *lead_in);
void connect_stages(Body *body);
void plan_fetching(Body *body);

#define EACH_USE(use, stage) \
    for (const PortUse *(use) = (stage)->uses; \
         (use) < (stage)->uses + MAX_PORT_USES && (use)->ports; (use)++)
