// Both orderings grow chains of nodes greedily: every node starts as a chain, and the two chains
// whose merger gains most are merged, until no merger gains. They differ only in the gain.
#pragma once

#include "base/vec.h"
#include "rewrite/passes/order.h"

typedef struct {
    uint32_t chain;
    uint32_t previous, next;
    uint32_t size;   // at least 1, so that offsets tell nodes apart
    int64_t offset;  // comparable within a chain
} ChainNode;

// Edges, threaded through Chains.next_edge.
typedef struct {
    uint32_t first, last, count;
} ChainEdges;

typedef struct {
    uint32_t first, last;
    uint32_t node_count;  // 0 once merged into another
    int64_t start;        // its first node's offset
    uint64_t size;
    double count;      // executions of its nodes
    ChainEdges inner;  // edges between its own nodes
} Chain;

typedef struct {
    const OrderEdge *edges;
    uint32_t *next_edge;
    ChainNode *nodes;
    Chain *chains;  // chain i starts as node i
    size_t node_count;
} Chains;

// A merger cuts the host chain into a head and a tail, and puts those and the guest in some order.
typedef enum {
    PIECE_HEAD,
    PIECE_TAIL,
    PIECE_GUEST,
    PIECE_COUNT
} MergePart;

typedef struct {
    double gain;
    uint32_t host, guest;
    uint32_t cut;  // the tail's first node; NONE for an empty tail
    uint8_t order[PIECE_COUNT];
} Merger;

// Where a merger would put each piece.
typedef struct {
    uint32_t guest;
    int64_t cut_offset;
    uint32_t first[PIECE_COUNT], last[PIECE_COUNT];  // NONE in an empty piece
    int64_t shift[PIECE_COUNT];
} Placement;

// The best merger of chains `a` and `b`, which the edges `between` connect.
typedef Merger MergerRule(const Chains *all, uint32_t a, uint32_t b, ChainEdges between,
                          const void *context);

// A node counts as run at least as often as its edges say. `graph` must outlive the chains.
void chains_init(Chains *all, const OrderGraph *graph);
void chains_deinit(Chains *all);

Merger chains_concatenation(uint32_t front, uint32_t back);
Placement chains_place(const Chains *all, const Merger *merger);
// `survivor` is the host or the guest. Without a cut, this takes time only for the other's nodes.
void chains_apply(Chains *all, const Merger *merger, uint32_t survivor, ChainEdges between);
void edge_list_append(Chains *all, ChainEdges *list, ChainEdges more);

// Applies mergers, best first, while any has a gain.
void chains_merge_greedily(Chains *all, size_t edge_count, MergerRule *rule, const void *context);

// Writes out the chain of node `leader` (or NONE), then the others by falling density.
void chains_write_order(const Chains *all, uint32_t leader, uint32_t *order);

static inline double chain_density(const Chain *chain)
{
    return chain->count / (double)chain->size;
}

static inline int64_t placed_offset(const Placement *placement, const ChainNode *node)
{
    if (node->chain == placement->guest)
        return node->offset + placement->shift[PIECE_GUEST];
    MergePart piece = node->offset < placement->cut_offset ? PIECE_HEAD : PIECE_TAIL;
    return node->offset + placement->shift[piece];
}
