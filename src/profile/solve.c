// Turns a profile file's counters into counts of blocks, edges and targets.
#include "profile/file.h"
#include "profile/plan.h"

typedef struct {
    uint64_t count;
    uint32_t waiting;    // for this many edges without a counter
    uint32_t free_edge;  // its way out that has no counter, or NONE
    uint32_t sources, source;
    uint32_t ways_out, unknown_ways;
    uint32_t summed_edge;  // its way in that is the sum of its ways out, or NONE
} NodeState;

typedef struct {
    ProfileFile file;
    uint64_t lowest_address;
    uint64_t next_counter, next_site;
    FunctionPlan plan;
    U64Vec counters, edge_counts;
    VEC(NodeState) nodes;
    U32Vec ready;
} Solver;

static uint64_t read_counter(const ProfileFile *file, uint64_t index)
{
    const uint8_t *at = file->counts + counter_offset(file->header.shards, index);
    uint64_t sum = 0;
    for (uint64_t shard = 0; shard < file->header.shards; shard++, at += COUNT_PAGE)
        sum += __atomic_load_n((const uint64_t *)(const void *)at, __ATOMIC_RELAXED);
    return sum;
}

static uint32_t read_node_number(Cursor *in, uint64_t number, const FunctionPlan *plan)
{
    in->failed |= number >= plan->nodes.count;
    return (uint32_t)number;
}

static bool decode_graph(Cursor in, uint64_t site_count, FunctionPlan *plan)
{
    plan->nodes.count = plan->edges.count = plan->sites.count = plan->counter_count = 0;
    plan->address = cursor_uleb(&in);
    plan->symbol = cursor_string(&in);
    uint64_t end = plan->address;
    for (uint64_t left = cursor_uleb(&in); left > 0 && !in.failed; left--) {
        PlanNode node = {.address = end + (uint64_t)cursor_sleb(&in)};
        node.size = (uint32_t)cursor_uleb(&in);
        node.hash = node.size ? (uint32_t)cursor_uint(&in, sizeof node.hash) : 0;
        end = node.address + node.size;
        VEC_PUSH(&plan->nodes, node);
    }
    for (uint64_t left = cursor_uleb(&in); left > 0 && !in.failed; left--) {
        uint64_t from = cursor_uleb(&in);
        uint64_t to = cursor_uleb(&in);
        VEC_PUSH(&plan->edges, {from ? read_node_number(&in, from - 1, plan) : NONE,
                                read_node_number(&in, to >> 1, plan), to & 1});
        plan->counter_count += to & 1;
    }
    for (; site_count > 0 && !in.failed; site_count--) {
        uint32_t node = read_node_number(&in, cursor_uleb(&in), plan);
        uint64_t offset = cursor_uleb(&in);
        if (!in.failed)
            VEC_PUSH(&plan->sites, {plan->nodes.items[node].address + offset, node});
    }
    return !in.failed && plan->edges.count > 0;
}

static bool follows_source(const Solver *solver, const PlanEdge *edge)
{
    return !edge->is_counted && edge->from != NONE && solver->nodes.items[edge->from].ways_out == 1;
}

static void start_nodes(Solver *solver)
{
    const FunctionPlan *plan = &solver->plan;
    VEC_ZEROED(&solver->nodes, plan->nodes.count);
    NodeState *nodes = solver->nodes.items;
    VEC_EACH (node, &solver->nodes)
        node->free_edge = node->summed_edge = NONE;
    VEC_EACH (edge, &plan->edges) {
        nodes[edge->to].sources++;
        nodes[edge->to].source = edge->from;
        if (edge->from != NONE)
            nodes[edge->from].unknown_ways = ++nodes[edge->from].ways_out;
    }
    for (uint32_t i = 0; i < plan->edges.count; i++) {
        const PlanEdge *edge = &plan->edges.items[i];
        if (follows_source(solver, edge)) {
            nodes[edge->to].waiting++;
            nodes[edge->from].free_edge = i;
        } else if (!edge->is_counted) {
            nodes[edge->to].summed_edge = i;
        }
    }
}

// Passes an edge's count back to the edges that it is a part of, as far as those are complete.
static void sum_backwards(Solver *solver, uint32_t index)
{
    uint64_t *counts = solver->edge_counts.items;
    for (;;) {
        const PlanEdge *edge = &solver->plan.edges.items[index];
        solver->nodes.items[edge->to].count += counts[index];
        NodeState *from = edge->from == NONE ? NULL : &solver->nodes.items[edge->from];
        if (!from || from->summed_edge == NONE)
            return;
        counts[from->summed_edge] += counts[index];
        if (--from->unknown_ways > 0)
            return;
        index = from->summed_edge;
    }
}

static void propagate(Solver *solver)
{
    const FunctionPlan *plan = &solver->plan;
    start_nodes(solver);
    VEC_ZEROED(&solver->edge_counts, plan->edges.count);
    NodeState *nodes = solver->nodes.items;
    const uint64_t *counter = solver->counters.items;
    for (uint32_t i = 0; i < plan->edges.count; i++) {
        if (plan->edges.items[i].is_counted) {
            solver->edge_counts.items[i] = *counter++;
            sum_backwards(solver, i);
        }
    }
    for (uint32_t i = 0; i < plan->nodes.count; i++)
        if (nodes[i].waiting == 0)
            VEC_PUSH(&solver->ready, i);
    while (solver->ready.count) {
        const NodeState *node = &nodes[VEC_POP(&solver->ready)];
        if (node->free_edge == NONE)
            continue;
        uint32_t to = plan->edges.items[node->free_edge].to;
        nodes[to].count += solver->edge_counts.items[node->free_edge] = node->count;
        if (--nodes[to].waiting == 0)
            VEC_PUSH(&solver->ready, to);
    }
}

// The block that an edge leaves. For a table, that is known only if one jump uses it.
static uint64_t source_address(const Solver *solver, uint32_t node)
{
    const PlanNode *nodes = solver->plan.nodes.items;
    const NodeState *state = &solver->nodes.items[node];
    if (nodes[node].size == 0 && state->sources == 1 && state->source != NONE)
        return nodes[state->source].address;
    return nodes[node].address;
}

// The samples give each target's share; the block gives the total.
static void collect_targets(const Solver *solver, size_t index, FunctionCounts *counts)
{
    const PlanSite *site = &solver->plan.sites.items[index];
    TargetSlot slots[TARGET_SLOTS];
    memcpy(slots,
           solver->file.counts + site_offset(&solver->file.header, solver->next_site + index),
           sizeof slots);
    uint64_t total = 0;
    for (int i = 0; i < TARGET_SLOTS; i++)
        total += slots[i].weight;
    for (int i = 0; i < TARGET_SLOTS; i++) {
        if (slots[i].weight == 0)
            continue;
        unsigned __int128 share = solver->nodes.items[site->node].count;
        uint64_t count = (uint64_t)((share * slots[i].weight + total / 2) / total);
        uint64_t target = i > 0 && slots[i].target ? solver->lowest_address + slots[i].target : 0;
        if (count)
            VEC_PUSH(&counts->targets, {site->address, target, count});
    }
}

static FunctionCounts collect(const Solver *solver)
{
    const FunctionPlan *plan = &solver->plan;
    FunctionCounts counts = {plan->address, plan->symbol[0] ? xstrdup(plan->symbol) : NULL,
                             .calls = solver->edge_counts.items[0]};
    for (size_t i = 0; i < plan->nodes.count; i++) {
        const PlanNode *node = &plan->nodes.items[i];
        if (node->size)
            VEC_PUSH(&counts.blocks,
                     {node->address, solver->nodes.items[i].count, node->size, node->hash});
    }
    for (size_t i = 0; i < plan->edges.count; i++) {
        const PlanEdge *edge = &plan->edges.items[i];
        uint64_t count = solver->edge_counts.items[i];
        uint64_t to = plan->nodes.items[edge->to].address;
        if (count && to && edge->from != NONE)
            VEC_PUSH(&counts.edges, {source_address(solver, edge->from), to, count});
    }
    for (size_t i = 0; i < plan->sites.count; i++)
        collect_targets(solver, i, &counts);
    function_counts_normalize(&counts);
    return counts;
}

static bool solve_function(Solver *solver, Profile *profile)
{
    const ProfileHeader *header = &solver->file.header;
    Cursor *in = &solver->file.plan;
    uint64_t counter_count = cursor_uleb(in);
    uint64_t site_count = cursor_uleb(in);
    uint64_t size = cursor_uleb(in);
    Cursor graph = cursor_slice(in, size);
    if (in->failed || !range_fits(solver->next_counter, counter_count, header->counter_count) ||
        !range_fits(solver->next_site, site_count, header->site_count))
        return false;
    bool ran = false;
    VEC_ZEROED(&solver->counters, counter_count);
    VEC_EACH (counter, &solver->counters) {
        *counter = read_counter(&solver->file, solver->next_counter++);
        ran |= *counter != 0;
    }
    if (ran) {
        if (!decode_graph(graph, site_count, &solver->plan) ||
            solver->plan.counter_count != counter_count ||
            (profile->functions.count &&
             VEC_LAST(&profile->functions).address >= solver->plan.address))
            return false;
        propagate(solver);
        VEC_PUSH(&profile->functions, collect(solver));
    }
    solver->next_site += site_count;
    return true;
}

bool solve_live_profile(const ProfileFile *file, Profile *profile)
{
    Solver solver = {.file = *file};
    profile->binary_path = xstrdup(cursor_string(&solver.file.plan));
    solver.lowest_address = cursor_uleb(&solver.file.plan);
    bool intact = !solver.file.plan.failed;
    while (intact && cursor_left(&solver.file.plan))
        intact = solve_function(&solver, profile);
    function_plan_deinit(&solver.plan);
    VEC_FREE(&solver.counters);
    VEC_FREE(&solver.edge_counts);
    VEC_FREE(&solver.nodes);
    VEC_FREE(&solver.ready);
    return intact;
}
