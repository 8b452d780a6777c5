// Block order by the extended TSP score (Newell and Pupyrev, "Improved Basic Block Reordering").
// An edge scores its whole count if it falls through, and up to a tenth of it if it is a short
// jump, whose target is likely to be in the cache already.
//
// Two chains may be joined end to end, or one may be cut and its parts arranged around the other,
// which undoes early choices and rotates loops. The paper scores every cut in full. Here cuts are
// first ranked by the fall-throughs that they make and break, and only the best few are scored.
#include "rewrite/passes/chains.h"

enum {
    ENTRY = 0,
    FORWARD_REACH = 1024,
    BACKWARD_REACH = 640,
    // Scoring a cut reads all the edges within the chain.
    MAX_EDGES_TO_CUT = 768,
    CUTS_SCORED = 6,
    GAP_SEARCH_NODES = 32,
    // A block that seldom runs would waste room in the lines of blocks that often do.
    MAX_DENSITY_RATIO = 100,
};

static const double SHORT_JUMP = 0.1;
static const double BRANCH_FALLS_THROUGH = 1.0;
static const double JUMP_FALLS_THROUGH = 1.05;  // the instruction goes too
static const double NEGLIGIBLE = 1e-6;

typedef struct {
    VEC(OrderEdge) edges;  // those that ran, once each, by source and then by target
    uint32_t *first_edge;  // of each block, and one past the last
    double *fall_weight;   // of each block's edges
} Flow;

typedef struct {
    const Chains *all;
    const Flow *flow;
    ChainEdges between;
    Merger cuts[CUTS_SCORED];  // the most promising first; each gain is from fall-throughs alone
    int cut_count;
} Search;

static ORDER(compare_edges, OrderEdge, RISING(from), RISING(to));

static double fall_weight(uint32_t successors, uint32_t successors_run)
{
    // This is a jump through a table, which is taken wherever its targets are.
    if (successors_run > 2)
        return SHORT_JUMP;
    return successors == 1 ? JUMP_FALLS_THROUGH : BRANCH_FALLS_THROUGH;
}

static void flow_init(Flow *flow, const OrderGraph *graph)
{
    *flow = (Flow){
        .first_edge = xcalloc(graph->node_count + 1, sizeof *flow->first_edge),
        .fall_weight = xcalloc(graph->node_count, sizeof *flow->fall_weight),
    };
    VEC_APPEND(&flow->edges, graph->edges, graph->edge_count);
    VEC_SORT(&flow->edges, compare_edges);
    OrderEdge *edges = flow->edges.items;
    size_t at = 0;
    uint32_t kept = 0;
    for (uint32_t block = 0; block < graph->node_count; block++) {
        uint32_t successors = 0;
        for (; at < graph->edge_count && edges[at].from == block; successors++) {
            OrderEdge sum = edges[at++];
            for (; at < graph->edge_count && compare_edges(&sum, &edges[at]) == 0; at++)
                sum.count += MIN(edges[at].count, UINT64_MAX - sum.count);
            if (sum.count)
                edges[kept++] = sum;
        }
        flow->first_edge[block + 1] = kept;
        flow->fall_weight[block] = fall_weight(successors, kept - flow->first_edge[block]);
    }
    flow->edges.count = kept;
}

static void flow_deinit(Flow *flow)
{
    VEC_FREE(&flow->edges);
    free(flow->first_edge);
    free(flow->fall_weight);
}

// What falling through from one block to the other scores beyond a short jump.
static double fall_bonus(const Flow *flow, uint32_t from, uint32_t to)
{
    if (flow->fall_weight[from] == SHORT_JUMP)
        return 0;
    for (uint32_t i = flow->first_edge[from]; i < flow->first_edge[from + 1]; i++)
        if (flow->edges.items[i].to == to)
            return (double)flow->edges.items[i].count * (flow->fall_weight[from] - SHORT_JUMP);
    return 0;
}

// `distance` is from the end of the edge's source to its target.
static double edge_score(const Flow *flow, const OrderEdge *edge, int64_t distance)
{
    if (distance == 0)
        return (double)edge->count * flow->fall_weight[edge->from];
    double used = (double)distance * (distance > 0 ? 1.0 / FORWARD_REACH : -1.0 / BACKWARD_REACH);
    return used < 1 ? (double)edge->count * SHORT_JUMP * (1 - used) : 0;
}

static int64_t placed_distance(const Placement *placement, const ChainNode *from,
                               const ChainNode *to)
{
    return placed_offset(placement, to) - placed_offset(placement, from) - from->size;
}

static double gain_between(const Search *search, const Placement *placement)
{
    const Chains *all = search->all;
    double gain = 0;
    for (uint32_t i = search->between.first; i != NONE; i = all->next_edge[i]) {
        const OrderEdge *edge = &all->edges[i];
        int64_t distance =
            placed_distance(placement, &all->nodes[edge->from], &all->nodes[edge->to]);
        gain += edge_score(search->flow, edge, distance);
    }
    return gain;
}

static double gain_within_host(const Search *search, const Placement *placement, uint32_t host)
{
    const Chains *all = search->all;
    double gain = 0;
    for (uint32_t i = all->chains[host].inner.first; i != NONE; i = all->next_edge[i]) {
        const OrderEdge *edge = &all->edges[i];
        const ChainNode *from = &all->nodes[edge->from];
        const ChainNode *to = &all->nodes[edge->to];
        if ((from->offset < placement->cut_offset) != (to->offset < placement->cut_offset))
            gain += edge_score(search->flow, edge, placed_distance(placement, from, to)) -
                    edge_score(search->flow, edge, to->offset - from->offset - from->size);
    }
    return gain;
}

static bool keeps_entry_first(const Chains *all, const Merger *merger)
{
    uint32_t entry_chain = all->nodes[ENTRY].chain;
    if (entry_chain == merger->host)
        return merger->order[0] == PIECE_HEAD;
    return entry_chain != merger->guest || merger->order[0] == PIECE_GUEST;
}

static void keep_if_better(const Search *search, Merger merger, Merger *best)
{
    Placement placement = chains_place(search->all, &merger);
    merger.gain = gain_between(search, &placement);
    if (merger.cut != NONE)
        merger.gain += gain_within_host(search, &placement, merger.host);
    if (merger.gain > best->gain + NEGLIGIBLE)
        *best = merger;
}

static void shortlist(Search *search, const Merger *merger)
{
    int at = search->cut_count;
    while (at > 0 && search->cuts[at - 1].gain < merger->gain)
        at--;
    if (at == CUTS_SCORED)
        return;
    search->cut_count = MIN(search->cut_count + 1, CUTS_SCORED);
    memmove(&search->cuts[at + 1], &search->cuts[at],
            (search->cut_count - 1 - at) * sizeof *merger);
    search->cuts[at] = *merger;
}

static bool is_shortlisted(const Search *search, uint32_t cut)
{
    for (int i = 0; i < search->cut_count; i++)
        if (search->cuts[i].cut == cut)
            return true;
    return false;
}

static void propose_cut(Search *search, uint32_t host, uint32_t guest, uint32_t cut)
{
    static const uint8_t orders[][PIECE_COUNT] = {
        {PIECE_HEAD, PIECE_GUEST, PIECE_TAIL},
        {PIECE_GUEST, PIECE_TAIL, PIECE_HEAD},
        {PIECE_TAIL, PIECE_HEAD, PIECE_GUEST},
        {PIECE_TAIL, PIECE_GUEST, PIECE_HEAD},
    };
    const Chains *all = search->all;
    if (cut == NONE || cut == all->chains[host].first || is_shortlisted(search, cut))
        return;
    uint32_t first[PIECE_COUNT] = {all->chains[host].first, cut, all->chains[guest].first};
    uint32_t last[PIECE_COUNT] = {all->nodes[cut].previous, all->chains[host].last,
                                  all->chains[guest].last};
    double broken = fall_bonus(search->flow, last[PIECE_HEAD], cut);
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const uint8_t *order = orders[i];
        Merger merger = {-broken, host, guest, cut, {order[0], order[1], order[2]}};
        if (!keeps_entry_first(all, &merger))
            continue;
        merger.gain += fall_bonus(search->flow, last[order[0]], first[order[1]]) +
                       fall_bonus(search->flow, last[order[1]], first[order[2]]);
        shortlist(search, &merger);
    }
}

// The nearest cut before or after `block` that breaks no fall-through.
static uint32_t nearest_gap(const Search *search, uint32_t block, bool after)
{
    const ChainNode *nodes = search->all->nodes;
    uint32_t cut = after ? nodes[block].next : block;
    for (int i = 0; i < GAP_SEARCH_NODES && cut != NONE && nodes[cut].previous != NONE; i++) {
        if (fall_bonus(search->flow, nodes[cut].previous, cut) == 0)
            return cut;
        cut = after ? nodes[cut].next : nodes[cut].previous;
    }
    return NONE;
}

static void propose_cuts(Search *search, uint32_t host, uint32_t guest)
{
    const Chains *all = search->all;
    if (all->chains[host].node_count == 1 || all->chains[host].inner.count > MAX_EDGES_TO_CUT)
        return;
    const OrderEdge *hottest = &all->edges[search->between.first];
    for (uint32_t i = search->between.first; i != NONE; i = all->next_edge[i]) {
        const OrderEdge *edge = &all->edges[i];
        if (edge->to == all->chains[guest].first)
            propose_cut(search, host, guest, all->nodes[edge->from].next);
        if (edge->from == all->chains[guest].last)
            propose_cut(search, host, guest, edge->to);
        if (edge->count > hottest->count)
            hottest = edge;
    }
    uint32_t block = all->nodes[hottest->from].chain == host ? hottest->from : hottest->to;
    propose_cut(search, host, guest, nearest_gap(search, block, true));
    propose_cut(search, host, guest, nearest_gap(search, block, false));
}

static double short_jumps_at_most(const Search *search)
{
    double count = 0;
    for (uint32_t i = search->between.first; i != NONE; i = search->all->next_edge[i])
        count += (double)search->all->edges[i].count;
    return count * SHORT_JUMP;
}

static Merger best_merger(const Chains *all, uint32_t a, uint32_t b, ChainEdges between,
                          const void *flow)
{
    Merger best = {0};
    double ratio = chain_density(&all->chains[a]) / chain_density(&all->chains[b]);
    if (ratio > MAX_DENSITY_RATIO || ratio * MAX_DENSITY_RATIO < 1)
        return best;

    Search search = {.all = all, .flow = flow, .between = between};
    Merger joins[] = {chains_concatenation(a, b), chains_concatenation(b, a)};
    for (size_t i = 0; i < COUNT_OF(joins); i++) {
        if (keeps_entry_first(all, &joins[i]))
            keep_if_better(&search, joins[i], &best);
        propose_cuts(&search, joins[i].host, joins[i].guest);
    }
    double slack = short_jumps_at_most(&search);
    for (int i = 0; i < search.cut_count && search.cuts[i].gain + slack > best.gain; i++)
        keep_if_better(&search, search.cuts[i], &best);
    return best;
}

void order_by_ext_tsp(const OrderGraph *graph, uint32_t *order)
{
    Flow flow;
    flow_init(&flow, graph);
    OrderGraph summed = {graph->nodes, graph->node_count, flow.edges.items, flow.edges.count};
    Chains all;
    chains_init(&all, &summed);
    chains_merge_greedily(&all, summed.edge_count, best_merger, &flow);
    chains_write_order(&all, ENTRY, order);
    chains_deinit(&all);
    flow_deinit(&flow);
}
