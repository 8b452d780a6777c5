// Chooses the order of a copy's nodes, and which of them are cold.
#include "rewrite/passes/order.h"
#include "rewrite/passes/passes.h"

typedef struct {
    Copy *copy;
    bool *placed;
    U32Vec pending;
} Placing;

static void queue_if_added(Placing *placing, uint32_t node)
{
    if (node >= placing->copy->cfg->blocks.count && !placing->placed[node])
        VEC_PUSH(&placing->pending, node);
}

// Places a node, then the added nodes that it leads to. `next` comes last, so that it can fall
// into the block that follows.
static void place_with_additions(Placing *placing, uint32_t first)
{
    VEC_PUSH(&placing->pending, first);
    while (placing->pending.count) {
        uint32_t index = VEC_POP(&placing->pending);
        if (placing->placed[index])
            continue;
        placing->placed[index] = true;
        VEC_PUSH(&placing->copy->order, index);
        Node *node = copy_node(placing->copy, index);
        if (node->next != NONE)
            queue_if_added(placing, node->next);
        // Code added to a forward branch waits until the end, since most are not taken.
        if (node->taken != NONE &&
            copy_node(placing->copy, node->taken)->start.origin <= node->branch.origin)
            queue_if_added(placing, node->taken);
    }
}

void keep_block_order(Copy *copy)
{
    const Cfg *cfg = copy->cfg;
    Placing placing = {copy, xcalloc(copy->nodes.count, sizeof(bool)), {0}};
    // A table's added nodes go just before the block that they lead to.
    uint32_t *arrivals = xcalloc(cfg->code_blocks, sizeof *arrivals);
    VEC_EACH (clone, &copy->clones)
        for (size_t i = 0; i < clone->entries.count; i++)
            if (clone->table->blocks.items[i] < cfg->code_blocks)
                arrivals[clone->table->blocks.items[i]] = clone->entries.items[i] + 1;
    copy->order.count = 0;
    place_with_additions(&placing, copy->outer_entry);
    // A cold part may lie before the entry.
    for (uint32_t i = 0; i < cfg->code_blocks; i++) {
        uint32_t block = (cfg->entry + i) % cfg->code_blocks;
        if (arrivals[block] > cfg->blocks.count)
            place_with_additions(&placing, arrivals[block] - 1);
        place_with_additions(&placing, block);
    }
    for (uint32_t i = (uint32_t)cfg->blocks.count; i < copy->nodes.count; i++)
        place_with_additions(&placing, i);
    copy_drop_unreached(copy);
    free(arrivals);
    free(placing.placed);
    VEC_FREE(&placing.pending);
}

typedef struct {
    U32Vec members;      // the copy's nodes that ran
    uint32_t *position;  // of each node among the members, or NONE
    VEC(OrderNode) nodes;
    VEC(OrderEdge) edges;
} HotGraph;

static void add_edge(HotGraph *graph, uint32_t from, uint32_t to, uint64_t count)
{
    if (to != NONE && count && graph->position[to] != NONE)
        VEC_PUSH(&graph->edges, {.from = from, .to = graph->position[to], .count = count});
}

static void build_hot_graph(const Copy *copy, HotGraph *graph)
{
    memset(graph->position, 0xff, copy->nodes.count * sizeof *graph->position);
    VEC_EACH (index, &copy->order) {
        const Node *node = copy_node(copy, *index);
        if (node->count == 0 && *index != copy->outer_entry)
            continue;
        graph->position[*index] = (uint32_t)graph->members.count;
        VEC_PUSH(&graph->members, *index);
        VEC_PUSH(&graph->nodes, {node->count, MAX(node_size(node), 1)});
    }
    for (uint32_t i = 0; i < graph->members.count; i++) {
        const Node *node = copy_node(copy, graph->members.items[i]);
        add_edge(graph, i, node->next, node->next_count);
        add_edge(graph, i, node->taken, node->taken_count);
    }
}

void order_blocks(Copy *copy)
{
    keep_block_order(copy);
    HotGraph graph = {.position = xcalloc(copy->nodes.count, sizeof(uint32_t))};
    build_hot_graph(copy, &graph);
    U32Vec order = {0};
    VEC_ZEROED(&order, graph.members.count);
    order_by_ext_tsp(
        &(OrderGraph){graph.nodes.items, graph.nodes.count, graph.edges.items, graph.edges.count},
        order.items);
    VEC_EACH (position, &order)
        *position = graph.members.items[*position];
    VEC_EACH (index, &copy->order)
        if (graph.position[*index] == NONE)
            VEC_PUSH(&order, *index);
    VEC_FREE(&copy->order);
    copy->order = order;
    free(graph.position);
    VEC_FREE(&graph.members);
    VEC_FREE(&graph.nodes);
    VEC_FREE(&graph.edges);
}

static bool serves_implied_frame(const Copy *copy, const Node *node)
{
    return frame_kind(&copy->inlined, node->start.inlined) == FRAME_IMPLIED;
}

void split_cold_blocks(Copy *copy)
{
    VEC_EACH (index, &copy->order) {
        Node *node = copy_node(copy, *index);
        if (node->count == 0 && *index != copy->outer_entry && !serves_implied_frame(copy, node))
            node->fragment = FRAGMENT_COLD;
    }
}
