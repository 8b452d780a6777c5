// What is behind the API's graphs.
#pragma once

#include "api/module.h"
#include "program/loops.h"

typedef VEC(const HoneBlock *) BlockList;
typedef VEC(const HoneEdge *) EdgeList;
typedef VEC(HoneRange) RangeList;

struct HoneBlock {
    uint64_t address;
    const HoneCfg *cfg;
    uint32_t first_instruction, instruction_count;
    uint32_t first_successor, successor_count;      // in `edges`
    uint32_t first_predecessor, predecessor_count;  // in `edges_by_target`
};

struct HoneLoop {
    const HoneCfg *cfg;
    VEC(const HoneLoop *) children;
    BlockList entries;
    EdgeList back_edges, exits;
    struct {
        BlockList blocks;
        RangeList ranges;
    } extents[2];  // by HoneExtent
};

struct HoneCfg {
    const HoneFunction *function;
    bool is_complete;
    uint32_t entry;
    VEC(HoneInstruction) instructions;
    VEC(HoneBlock) blocks;
    VEC(HoneEdge) edges;  // by source
    EdgeList edges_by_target;
    HoneCalls calls;
    LoopForest forest;
    HoneLoop *loops;  // one for each of the forest's
};

// False if they are beyond the limit.
bool cfg_find_loops(HoneCfg *cfg);
void cfg_free_loops(HoneCfg *cfg);

#define ITEM_OR_NULL(vec, index) ((index) < (vec)->count ? (vec)->items[index] : NULL)
#define ADDRESS_OR_NULL(vec, index) ((index) < (vec)->count ? &(vec)->items[index] : NULL)
