// The two ordering problems of code layout, on plain weighted graphs.
#pragma once

#include "base/memory.h"

typedef struct {
    uint64_t count;  // executions
    uint32_t size;   // bytes
} OrderNode;

typedef struct {
    uint32_t from, to;
    uint64_t count;
    uint32_t offset;  // calls only: where in `from` the call is
} OrderEdge;

// Edges may repeat, lead from a node to itself, or have no count.
typedef struct {
    const OrderNode *nodes;
    size_t node_count;
    const OrderEdge *edges;
    size_t edge_count;
} OrderGraph;

// Both write a permutation of the nodes to `order`, the same one for the same graph.

// Orders a function's blocks by the extended TSP score. Node 0 is the entry and stays first.
void order_by_ext_tsp(const OrderGraph *graph, uint32_t *order);
// Orders functions by cache-directed sort, hottest first.
void order_by_cdsort(const OrderGraph *graph, uint32_t *order);
