// The loops of a graph, as Steensgaard defined them. A loop is a strongly connected component that
// has a cycle. Its entries are the nodes that are reached from outside it, and its sub-loops are
// the loops of what remains without its edges to those. Nothing in that depends on an order of
// visits, as the choice of one header for an irreducible loop would.
//
// An edge from a node that cannot be reached to one that can makes no entry. A loop that has no
// entry even so gets its lowest node.
#pragma once

#include "base/vec.h"

typedef struct {
    uint32_t node_count, entry;
    const uint32_t *first_edge;  // for each node, and one more for the end of the last's
    const uint32_t *targets;
} Graph;

typedef struct {
    uint32_t parent;  // or NONE
    uint32_t depth;   // from 1
    uint32_t end;     // its descendants are the loops from the next up to this one
} Loop;

typedef struct {
    VEC(Loop) loops;   // parents first, and siblings by their lowest entry
    U32Vec innermost;  // for each node: a loop, or NONE
    VEC(bool) enters;  // for each node: whether it is an entry of that loop; it can be of no other
} LoopForest;

// False if nesting is so deep that the work would pass a fixed limit. Release `forest` either way.
bool find_loops(const Graph *graph, LoopForest *forest);
void loop_forest_deinit(LoopForest *forest);

static inline bool loop_holds(const LoopForest *forest, uint32_t loop, uint32_t node)
{
    uint32_t inner = forest->innermost.items[node];
    return inner >= loop && inner < forest->loops.items[loop].end;
}
