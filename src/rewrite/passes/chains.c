#include "rewrite/passes/chains.h"

static void raise_counts_to_flow(Chains *all, const OrderGraph *graph)
{
    double *incoming = xcalloc(graph->node_count, sizeof *incoming);
    double *outgoing = xcalloc(graph->node_count, sizeof *outgoing);
    for (size_t i = 0; i < graph->edge_count; i++) {
        incoming[graph->edges[i].to] += (double)graph->edges[i].count;
        outgoing[graph->edges[i].from] += (double)graph->edges[i].count;
    }
    for (size_t i = 0; i < graph->node_count; i++)
        all->chains[i].count = MAX(all->chains[i].count, MAX(incoming[i], outgoing[i]));
    free(incoming);
    free(outgoing);
}

void chains_init(Chains *all, const OrderGraph *graph)
{
    *all = (Chains){
        .edges = graph->edges,
        .next_edge = xcalloc(graph->edge_count, sizeof *all->next_edge),
        .nodes = xcalloc(graph->node_count, sizeof *all->nodes),
        .chains = xcalloc(graph->node_count, sizeof *all->chains),
        .node_count = graph->node_count,
    };
    for (size_t i = 0; i < graph->edge_count; i++)
        all->next_edge[i] = NONE;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        uint32_t size = MAX(graph->nodes[i].size, 1);
        all->nodes[i] = (ChainNode){.chain = i, .previous = NONE, .next = NONE, .size = size};
        all->chains[i] = (Chain){
            .first = i,
            .last = i,
            .node_count = 1,
            .size = size,
            .count = (double)graph->nodes[i].count,
            .inner = {NONE, NONE, 0},
        };
    }
    raise_counts_to_flow(all, graph);
}

void chains_deinit(Chains *all)
{
    free(all->next_edge);
    free(all->nodes);
    free(all->chains);
}

void edge_list_append(Chains *all, ChainEdges *list, ChainEdges more)
{
    if (more.count == 0)
        return;
    if (list->count == 0)
        list->first = more.first;
    else
        all->next_edge[list->last] = more.first;
    list->last = more.last;
    list->count += more.count;
}

Merger chains_concatenation(uint32_t front, uint32_t back)
{
    return (Merger){
        .host = front, .guest = back, .cut = NONE, .order = {PIECE_HEAD, PIECE_TAIL, PIECE_GUEST}};
}

Placement chains_place(const Chains *all, const Merger *merger)
{
    const Chain *host = &all->chains[merger->host];
    const Chain *guest = &all->chains[merger->guest];
    Placement placement = {
        .guest = merger->guest,
        .cut_offset = INT64_MAX,
        .first = {host->first, merger->cut, guest->first},
        .last = {host->last, NONE, guest->last},
    };
    if (merger->cut != NONE) {
        placement.cut_offset = all->nodes[merger->cut].offset;
        placement.last[PIECE_HEAD] = all->nodes[merger->cut].previous;
        placement.last[PIECE_TAIL] = host->last;
    }
    int64_t end = 0;
    for (int i = 0; i < PIECE_COUNT; i++) {
        MergePart piece = merger->order[i];
        if (placement.first[piece] == NONE)
            continue;
        const ChainNode *last = &all->nodes[placement.last[piece]];
        placement.shift[piece] = end - all->nodes[placement.first[piece]].offset;
        end = last->offset + last->size + placement.shift[piece];
    }
    return placement;
}

static void move_nodes(Chains *all, uint32_t first, uint32_t last, uint32_t chain, int64_t shift)
{
    if (shift == 0 && all->nodes[first].chain == chain)
        return;
    for (uint32_t node = first;; node = all->nodes[node].next) {
        all->nodes[node].chain = chain;
        all->nodes[node].offset += shift;
        if (node == last)
            return;
    }
}

void chains_apply(Chains *all, const Merger *merger, uint32_t survivor, ChainEdges between)
{
    Placement placement = chains_place(all, merger);
    bool host_survives = survivor == merger->host;
    Chain *kept = &all->chains[survivor];
    Chain *gone = &all->chains[host_survives ? merger->guest : merger->host];
    int64_t unmoved = placement.shift[host_survives ? PIECE_HEAD : PIECE_GUEST];

    kept->last = NONE;
    for (int i = 0; i < PIECE_COUNT; i++) {
        MergePart piece = merger->order[i];
        uint32_t first = placement.first[piece];
        if (first == NONE)
            continue;
        move_nodes(all, first, placement.last[piece], survivor, placement.shift[piece] - unmoved);
        all->nodes[first].previous = kept->last;
        *(kept->last == NONE ? &kept->first : &all->nodes[kept->last].next) = first;
        kept->last = placement.last[piece];
        all->nodes[kept->last].next = NONE;
    }

    kept->start = -unmoved;
    kept->node_count += gone->node_count;
    kept->size += gone->size;
    kept->count += gone->count;
    edge_list_append(all, &kept->inner, gone->inner);
    edge_list_append(all, &kept->inner, between);
    gone->node_count = 0;
}

typedef struct {
    bool leads;
    double density;
    uint32_t first;
} Rank;

// Chains that never ran keep the order of the input, and so its fall-throughs.
static ORDER(compare_ranks, Rank, FALLING(leads), FALLING(density), RISING(first));

void chains_write_order(const Chains *all, uint32_t leader, uint32_t *order)
{
    VEC(Rank) ranks = {0};
    for (uint32_t i = 0; i < all->node_count; i++) {
        const Chain *chain = &all->chains[i];
        bool leads = leader != NONE && all->nodes[leader].chain == i;
        if (chain->node_count)
            VEC_PUSH(&ranks, (Rank){leads, chain_density(chain), chain->first});
    }
    VEC_SORT(&ranks, compare_ranks);
    VEC_EACH (rank, &ranks)
        for (uint32_t node = rank->first; node != NONE; node = all->nodes[node].next)
            *order++ = node;
    VEC_FREE(&ranks);
}
