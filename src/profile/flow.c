// The counts that add up and lie nearest to those given are a minimum-cost circulation. Alone, that
// has two faults. It sends everything through an unknown region by one path, and so calls the rest
// cold: therefore unknown counts first get an even guess, which is cheap to change. And it may spin
// a loop that nothing enters: therefore such loops are joined to the outside afterwards.
#include "profile/flow.h"

#include "profile/circulation.h"

enum {
    COUNT_BITS = 40,
    // The cost of changing a count by one.
    RAISE_GUESS = 2,
    CUT_GUESS = 1,
    RAISE_RARE = 60,
    RAISE_KNOWN = 100,
    RAISE_KNOWN_ZERO = 110,
    CUT_KNOWN = 200,  // that code ran is better evidence than that it was not seen to
};

typedef enum {
    FORWARD,
    BACKWARD
} Direction;

// The outside is one more node, after the last.
typedef struct {
    FlowGraph *graph;
    uint32_t outside;
    uint32_t *first[2];  // by direction and node, an edge or NONE
    uint32_t *next[2];   // by direction and edge
} Inference;

#define EACH_EDGE(i, inference, direction, node) \
    for (uint32_t i = (inference)->first[direction][node]; (i) != NONE; \
         (i) = (inference)->next[direction][i])

static uint32_t far_end(const Inference *inference, Direction direction, uint32_t index)
{
    const FlowEdge *edge = &inference->graph->edges.items[index];
    return MIN(direction == FORWARD ? edge->to : edge->from, inference->outside);
}

static void link_edges(Inference *inference, Direction direction)
{
    size_t edge_count = inference->graph->edges.count;
    uint32_t *first = xcalloc(inference->outside + 1, sizeof *first);
    uint32_t *next = xcalloc(edge_count, sizeof *next);
    memset(first, 0xff, (inference->outside + 1) * sizeof *first);
    for (uint32_t i = (uint32_t)edge_count; i-- > 0;) {
        uint32_t node = far_end(inference, !direction, i);
        next[i] = first[node];
        first[node] = i;
    }
    inference->first[direction] = first;
    inference->next[direction] = next;
}

static uint64_t sum_edges(const Inference *inference, Direction direction, uint32_t node,
                          bool only_known)
{
    uint64_t sum = 0;
    EACH_EDGE (i, inference, direction, node) {
        const FlowCount *flow = &inference->graph->edges.items[i].flow;
        sum += flow->is_known || !only_known ? flow->count : 0;
    }
    return sum;
}

// An edge into a known node draws by that node's count; any other, by all there is to give.
static double pull_of(const Inference *inference, const FlowEdge *edge, uint64_t spare)
{
    if (edge->flow.is_known || edge->is_rare)
        return 0;
    const FlowCount *to = edge->to == NONE ? NULL : &inference->graph->nodes.items[edge->to];
    return (double)(to && to->is_known ? to->count : spare);
}

static void guess_around(Inference *inference, uint32_t index)
{
    FlowGraph *graph = inference->graph;
    FlowCount *node = &graph->nodes.items[index];
    uint64_t leaving = sum_edges(inference, FORWARD, index, true);
    if (!node->is_known) {
        uint64_t arriving = sum_edges(inference, BACKWARD, index, false);
        node->count = MAX(node->count, MAX(arriving, leaving));
        node->count = MIN(node->count, (uint64_t)1 << COUNT_BITS);
    }
    uint64_t spare = node->count - MIN(leaving, node->count);
    double total = 0;
    EACH_EDGE (i, inference, FORWARD, index)
        total += pull_of(inference, &graph->edges.items[i], spare);
    EACH_EDGE (i, inference, FORWARD, index) {
        FlowEdge *edge = &graph->edges.items[i];
        double pull = pull_of(inference, edge, spare);
        if (pull > 0)
            edge->flow.count = (uint64_t)((double)spare * pull / total + 0.5);
    }
}

static U32Vec postorder(const Inference *inference)
{
    uint32_t *untried = xcalloc(inference->outside + 1, sizeof *untried);
    bool *seen = xcalloc(inference->outside + 1, sizeof *seen);
    memcpy(untried, inference->first[FORWARD], (inference->outside + 1) * sizeof *untried);
    U32Vec order = {0};
    U32Vec path = {0};
    VEC_PUSH(&path, inference->outside);
    seen[inference->outside] = true;
    while (path.count) {
        uint32_t edge = untried[VEC_LAST(&path)];
        if (edge == NONE) {
            VEC_PUSH(&order, VEC_POP(&path));
            continue;
        }
        untried[VEC_LAST(&path)] = inference->next[FORWARD][edge];
        uint32_t to = far_end(inference, FORWARD, edge);
        if (!seen[to])
            VEC_PUSH(&path, to);
        seen[to] = true;
    }
    VEC_FREE(&path);
    free(seen);
    free(untried);
    return order;
}

static void guess_unknown(Inference *inference)
{
    U32Vec order = postorder(inference);
    for (size_t i = order.count; i-- > 0;)
        if (order.items[i] != inference->outside)
            guess_around(inference, order.items[i]);
    VEC_FREE(&order);
}

static Arc arc_for(uint32_t from, uint32_t to, FlowCount flow, bool is_rare)
{
    int64_t count = (int64_t)flow.count;
    if (flow.is_known)
        return (Arc){from, to, count, count ? RAISE_KNOWN : RAISE_KNOWN_ZERO,
                     .cut_cost = CUT_KNOWN};
    return (Arc){from, to, count, is_rare ? RAISE_RARE : RAISE_GUESS, .cut_cost = CUT_GUESS};
}

// Node n is the arc from vertex 2n to vertex 2n + 1. The outside is a single vertex.
static void balance(Inference *inference)
{
    FlowGraph *graph = inference->graph;
    uint32_t outside = 2 * inference->outside;
    Arcs arcs = {0};
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        VEC_PUSH(&arcs, arc_for(2 * i, 2 * i + 1, graph->nodes.items[i], false));
    VEC_EACH (edge, &graph->edges)
        VEC_PUSH(&arcs,
                 arc_for(edge->from == NONE ? outside : 2 * edge->from + 1,
                         edge->to == NONE ? outside : 2 * edge->to, edge->flow, edge->is_rare));
    balance_circulation(&arcs, outside + 1);
    size_t at = 0;
    VEC_EACH (node, &graph->nodes)
        node->count = (uint64_t)arcs.items[at++].flow;
    VEC_EACH (edge, &graph->edges)
        edge->flow.count = (uint64_t)arcs.items[at++].flow;
    VEC_FREE(&arcs);
}

typedef enum {
    EDGES_THAT_RAN,
    EDGES_NOT_RARE,
    EDGES_ALL
} EdgeChoice;

static bool is_chosen(const FlowEdge *edge, EdgeChoice choice)
{
    return edge->flow.count || choice == EDGES_ALL || (choice == EDGES_NOT_RARE && !edge->is_rare);
}

// Breadth first from the nodes in `found`. `via` gets the edge by which each new one was reached.
static void spread(const Inference *inference, Direction direction, EdgeChoice choice,
                   U32Vec *found, uint32_t *via)
{
    for (size_t at = 0; at < found->count; at++) {
        EACH_EDGE (i, inference, direction, found->items[at]) {
            uint32_t node = far_end(inference, direction, i);
            if (via[node] == NONE && node != inference->outside &&
                is_chosen(&inference->graph->edges.items[i], choice)) {
                via[node] = i;
                VEC_PUSH(found, node);
            }
        }
    }
}

// A tree of paths between the outside and the nodes, over the likeliest edges. The caller frees it.
static uint32_t *find_paths(const Inference *inference, Direction direction, EdgeChoice widest)
{
    uint32_t *via = xcalloc(inference->outside + 1, sizeof *via);
    memset(via, 0xff, (inference->outside + 1) * sizeof *via);
    U32Vec found = {0};
    VEC_PUSH(&found, inference->outside);
    for (EdgeChoice choice = EDGES_THAT_RAN; choice <= widest; choice++)
        spread(inference, direction, choice, &found, via);
    VEC_FREE(&found);
    return via;
}

static void add_one_along(Inference *inference, Direction direction, const uint32_t *via,
                          uint32_t node)
{
    while (node != inference->outside) {
        inference->graph->edges.items[via[node]].flow.count++;
        node = far_end(inference, !direction, via[node]);
        if (node != inference->outside)
            inference->graph->nodes.items[node].count++;
    }
}

static void join_loops(Inference *inference)
{
    uint32_t *entered = find_paths(inference, FORWARD, EDGES_THAT_RAN);
    uint32_t *way_in = find_paths(inference, FORWARD, EDGES_ALL);
    uint32_t *way_out = find_paths(inference, BACKWARD, EDGES_ALL);
    U32Vec found = {0};
    for (uint32_t i = 0; i < inference->outside; i++) {
        FlowCount *node = &inference->graph->nodes.items[i];
        if (!node->count || entered[i] != NONE || way_in[i] == NONE || way_out[i] == NONE)
            continue;
        node->count++;
        add_one_along(inference, FORWARD, way_in, i);
        add_one_along(inference, BACKWARD, way_out, i);
        found.count = 0;
        for (uint32_t at = i; at != inference->outside && entered[at] == NONE;
             at = far_end(inference, BACKWARD, way_in[at])) {
            entered[at] = way_in[at];
            VEC_PUSH(&found, at);
        }
        spread(inference, FORWARD, EDGES_THAT_RAN, &found, entered);
    }
    VEC_FREE(&found);
    free(entered);
    free(way_in);
    free(way_out);
}

static int spare_bits(const FlowGraph *graph)
{
    uint64_t all = 1;
    VEC_EACH (node, &graph->nodes)
        all |= node->count;
    VEC_EACH (edge, &graph->edges)
        all |= edge->flow.count;
    return COUNT_BITS - (64 - __builtin_clzll(all));
}

static uint64_t shifted(uint64_t count, int bits)
{
    if (bits < 0)
        return MAX(count >> -bits, (uint64_t)(count > 0));
    return count > UINT64_MAX >> bits ? UINT64_MAX : count << bits;
}

static void shift_counts(FlowGraph *graph, int bits)
{
    VEC_EACH (node, &graph->nodes)
        node->count = shifted(node->count, bits);
    VEC_EACH (edge, &graph->edges)
        edge->flow.count = shifted(edge->flow.count, bits);
}

void infer_flow(FlowGraph *graph)
{
    Inference inference = {graph, .outside = (uint32_t)graph->nodes.count};
    link_edges(&inference, FORWARD);
    link_edges(&inference, BACKWARD);
    // Huge counts lose their last bits, so that no sum overflows.
    int shift = MIN(spare_bits(graph), 0);
    shift_counts(graph, shift);
    guess_unknown(&inference);
    balance(&inference);
    join_loops(&inference);
    shift_counts(graph, -shift);
    for (Direction direction = FORWARD; direction <= BACKWARD; direction++) {
        free(inference.first[direction]);
        free(inference.next[direction]);
    }
}

void flow_graph_deinit(FlowGraph *graph)
{
    VEC_FREE(&graph->nodes);
    VEC_FREE(&graph->edges);
}
