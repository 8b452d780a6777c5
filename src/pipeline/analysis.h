// How fast a path of instructions can repeat on a core, and what holds it back.
#pragma once

#include "pipeline/bounds.h"
#include "pipeline/simulate.h"

#include <math.h>

enum {
    MAX_PATH_INSNS = 5000,
    MAX_TIMELINE_ITERATIONS = 100,
};

// Of two limits that are equal, the earlier is named.
#define LIMITS(X) \
    X(UNKNOWN, "unknown") \
    X(CHAIN, "dependency-chain") \
    X(PORT, "port") \
    X(ISSUE, "issue-width") \
    X(FRONT_END, "front-end") \
    X(WINDOW, "window")

typedef enum {
#define X(name, key) LIMIT_##name,
    LIMITS(X)
#undef X
    LIMIT_COUNT,
} Limit;

const char *limit_key(Limit limit);

typedef struct {
    Insn insn;
    const char *unknown;  // why the model has no figures for it, or NULL
    unsigned slots;       // 0 for a branch that is fused with the instruction before it
    unsigned latency;     // of its computing
    bool loads;
    unsigned load_latency;
    VEC(PortUse) uses;  // what it may use
    PortLoad ports;     // its share of each when the work is spread evenly
    bool is_critical;
    bool straddles;  // a branch whose place makes the core decode the loop each time
    // The instruction whose store it loads, or NONE, and how many iterations earlier that ran.
    uint32_t store, store_distance;
    bool store_stalls;  // the load needs more than that store holds
} InsnCost;

// If an instruction is unknown, then `cycles` is NAN and nothing else is worked out.
typedef struct {
    const Core *core;
    VEC(InsnCost) insns;
    double cycles;
    Limit limit;
    double bounds[LIMIT_COUNT];  // the cycles that each would take alone; 0 if it sets no bound
    unsigned slots;
    PortLoad ports;
    PortSet busiest_ports;
    CriticalChain chain;
    Timeline timeline;  // each instruction of the first iteration, then of the second, and so on
    bool calls;         // what the callees do is not counted
} Analysis;

static inline Analysis no_analysis(const Core *core)
{
    return (Analysis){.core = core, .cycles = NAN};
}

// `path` has from 1 to MAX_PATH_INSNS instructions, and repeats after `lead_in` has run once. The
// result points to their bytes.
void analyse_path(const Core *core, const InsnList *lead_in, const InsnList *path,
                  uint32_t timeline_iterations, Analysis *analysis);
void analysis_deinit(Analysis *analysis);
