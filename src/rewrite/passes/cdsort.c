// Cache-directed sort orders functions for two things: short calls, since caller and callee then
// share lines and pages; and hot code packed densely, since few pages then take most of the
// fetches. The second keeps a hot function from being buried among its many lukewarm callers.
#include "rewrite/passes/chains.h"

#include <math.h>

enum {
    // The modelled cache holds 2^4 entries of this many bytes.
    CACHE_ENTRIES_LOG2 = 4,
    CACHE_ENTRY_SIZE = 2048,
    // Chains are placed by their density, which says little about the parts of a long one.
    MAX_CHAIN_NODES = 128,
};

// What a miss in that cache is worth beside the nearness of calls.
static const double MISS_WEIGHT = 0.25;

typedef struct {
    double count;
    double call_nearness;  // of a call to anywhere in the program
} Totals;

// An entry has been evicted if none of the last few fetches went to it.
static double expected_misses(const Totals *totals, double count, uint64_t size)
{
    double elsewhere = 1 - count / (double)size * CACHE_ENTRY_SIZE / totals->count;
    if (elsewhere <= 0)
        return 0;
    for (int i = 0; i < CACHE_ENTRIES_LOG2; i++)
        elsewhere *= elsewhere;
    return count * elsewhere;
}

static double misses_saved(const Totals *totals, const Chain *a, const Chain *b)
{
    return expected_misses(totals, a->count, a->size) + expected_misses(totals, b->count, b->size) -
           expected_misses(totals, a->count + b->count, a->size + b->size);
}

static double nearness(int64_t distance)
{
    return 1 / sqrtf(sqrtf(distance ? fabsf((float)distance) : 0.1F));
}

static int64_t offset_in_chain(const Chains *all, const ChainNode *node)
{
    return node->offset - all->chains[node->chain].start;
}

// Adds to the gains of both ways round, in one pass over the calls.
static void gain_nearness(const Chains *all, const Totals *totals, ChainEdges calls,
                          Merger *forward, Merger *backward)
{
    for (uint32_t i = calls.first; i != NONE; i = all->next_edge[i]) {
        const OrderEdge *call = &all->edges[i];
        const ChainNode *caller = &all->nodes[call->from];
        const ChainNode *callee = &all->nodes[call->to];
        int64_t site = offset_in_chain(all, caller) + MIN(call->offset, caller->size);
        int64_t distance = offset_in_chain(all, callee) - site;
        double ahead = nearness(distance + (int64_t)all->chains[caller->chain].size);
        double behind = nearness(distance - (int64_t)all->chains[callee->chain].size);
        bool caller_leads = caller->chain == forward->host;
        double count = (double)call->count;
        forward->gain += count * ((caller_leads ? ahead : behind) - totals->call_nearness);
        backward->gain += count * ((caller_leads ? behind : ahead) - totals->call_nearness);
    }
}

static Merger best_merger(const Chains *all, uint32_t a, uint32_t b, ChainEdges calls,
                          const void *totals)
{
    const Chain *one = &all->chains[a];
    const Chain *other = &all->chains[b];
    if (one->node_count + other->node_count > MAX_CHAIN_NODES)
        return (Merger){0};

    Merger forward = chains_concatenation(a, b);
    Merger backward = chains_concatenation(b, a);
    gain_nearness(all, totals, calls, &forward, &backward);
    Merger best = forward.gain >= backward.gain ? forward : backward;
    best.gain += MISS_WEIGHT * misses_saved(totals, one, other);
    // Per byte, so that small functions get the places nearest to their callers.
    best.gain /= (double)MIN(one->size, other->size);
    return best;
}

void order_by_cdsort(const OrderGraph *graph, uint32_t *order)
{
    Chains all;
    chains_init(&all, graph);
    Totals totals = {0};
    uint64_t size = 0;
    for (size_t i = 0; i < all.node_count; i++) {
        totals.count += all.chains[i].count;
        size += all.chains[i].size;
    }
    totals.call_nearness = nearness((int64_t)size);
    chains_merge_greedily(&all, graph->edge_count, best_merger, &totals);
    chains_write_order(&all, NONE, order);
    chains_deinit(&all);
}
