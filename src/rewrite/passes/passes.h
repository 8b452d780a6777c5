// The transformations of one function's copy. The pipelines string them together.
#pragma once

#include "base/random.h"
#include "profile/plan.h"
#include "rewrite/ir/copy.h"
#include "rewrite/passes/count_probe.h"

// What the passes know of the whole run.
typedef struct {
    const Profile *profile;
    uint64_t hot_count;       // blocks that run this often hold nearly all of the execution
    uint64_t very_hot_count;  // and these, most of it
    uint64_t warm_count;      // a call this common is worth a little more code
    bool leaves_cold;         // as leave_cold_blocks does
} Heat;

Heat measure_heat(const Profile *profile);

// Needs a fresh copy.
void attach_counts(Copy *copy, const FunctionCounts *counts);

// Needs a fresh copy. Fills `plan`, whose vectors it reuses.
void add_counters(Copy *copy, Sharding sharding, FunctionPlan *plan);
// Need the counters. The first needs each indirect call to be still in its own block's node.
void sample_targets(Copy *copy, Sharding sharding, FunctionPlan *plan);
void start_on_entry(Copy *copy);
void watch_forks(Copy *copy);

// False for a part that is entered with its parent's frame.
bool can_trace(const Cfg *cfg);
// The first needs a fresh copy, and the second needs lower_dispatch.
void trace_direct_flow(Copy *copy);
void trace_indirect_flow(Copy *copy);

// Makes indirect jumps stay within the copy. Every copy needs this once, while each of those jumps
// is still in its own block's node.
void lower_dispatch(Copy *copy);

// These need counts, and lower_dispatch.
void leave_cold_blocks(Copy *copy, const Heat *heat);
void promote_calls(Copy *copy, const Heat *heat);
void prefetch_lists(Copy *copy, const Heat *heat);
void bypass_plt(Copy *copy);

// Keeps the memory that inlining needs from one function to the next.
typedef struct Inliner Inliner;
// What the inliner does to a callee's body before it takes it in.
typedef void BodyPasses(const void *context, Copy *body);
// `is_excluded` is by function.
Inliner *inliner_create(const Program *program, const Heat *heat, const bool *is_excluded,
                        BodyPasses *prepare, const void *context);
void inliner_destroy(Inliner *inliner);
typedef struct {
    uint64_t callee, count;
} Absorbed;
typedef VEC(Absorbed) AbsorbedCalls;
// Appends the calls that are no longer made to `absorbed`.
void inline_calls(Inliner *inliner, Copy *copy, AbsorbedCalls *absorbed);

// Points edges past the nodes that hold nothing but a jump.
void fold_jumps(Copy *copy);

// Each of these three sets the order, and needs all nodes to have been added.
void keep_block_order(Copy *copy);
void order_blocks(Copy *copy);
// Also splits blocks, and deals them out to the fragments.
void shuffle_blocks(Copy *copy, Random *random);

// These need the order.
void split_cold_blocks(Copy *copy);
void align_hot_code(Copy *copy, const Heat *heat);
