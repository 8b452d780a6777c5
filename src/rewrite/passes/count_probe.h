// The instructions that count, and how they find the running thread's shard: see runtime/abi.h.
#pragma once

#include "rewrite/ir/copy.h"

typedef struct {
    bool is_exact;    // one shard, and atomic increments
    bool is_fixed;    // the counters' addresses are small numbers, and the home shard is the first
    bool by_process;  // forked workers have like stacks, so each gets another home shard
} Sharding;

Sharding choose_sharding(const Program *program, bool is_exact);

// Adds 1 to a REF_COUNTER, or takes 1 from a REF_COUNTDOWN. The flags tell of the result, unless
// they are `live`.
void probe_count(Probe *probe, Sharding sharding, RegSet live, RefKind kind, uint32_t index);
