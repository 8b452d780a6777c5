// The plan of a profile file: the graph of each instrumented function, and which of its edges have
// counters. docs/formats.md gives the encoding.
//
// An edge without a counter that is the only way out of its block runs as often as the block does.
// Any other is the only way into a block that branches, and runs as often as all its ways out.
// So every count is a sum of counters and none is a difference: lost increments, a killed process
// or a call that never returns can make hot code look a little cooler, but never cold code look
// hot.
#pragma once

#include "base/buffer.h"
#include "base/hash.h"
#include "runtime/abi.h"

// A node with no size is an address outside the function or, with no address either, the meeting
// point of the jumps through one table.
typedef struct {
    uint64_t address;
    uint32_t size;
    uint32_t hash;  // of its code, if it has a size
} PlanNode;

typedef struct {
    uint32_t from;  // NONE for callers and the unwinder
    uint32_t to;
    bool is_counted;
} PlanEdge;

// An indirect call or jump whose targets are sampled.
typedef struct {
    uint64_t address;
    uint32_t node;
} PlanSite;

// Counters are numbered in the order of their edges. The first edge counts the calls.
typedef struct {
    uint64_t address;
    const char *symbol;
    VEC(PlanNode) nodes;
    VEC(PlanEdge) edges;
    VEC(PlanSite) sites;
    uint32_t counter_count;
} FunctionPlan;

void function_plan_deinit(FunctionPlan *plan);

// A whole plan is a start, then its functions in address order.
void plan_encode_start(Buffer *out, const char *binary_path, uint64_t lowest_address);
void plan_encode_function(Buffer *out, const FunctionPlan *plan);

// Completes a header that has its flags, binary hash, counts and shards.
void profile_header_seal(ProfileHeader *header, const Buffer *plan);
