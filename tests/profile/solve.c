// Walks random graphs, counting as an instrumented program would, and checks that the profile gives
// the true count of every block and edge.
#include "profile/file.h"
#include "profile/plan.h"
#include "property.h"

enum {
    FUNCTIONS = 12,
    MAX_NODES = 60,
};

typedef struct {
    FunctionPlan plan;
    uint32_t first_edge[MAX_NODES + 1];
    uint64_t visits[MAX_NODES];
    uint64_t passages[3 * MAX_NODES + 1];  // by edge
} Graph;

// The first way out of a node leads onwards, so every walk ends and every loop has a counter.
static void add_ways_out(Random *random, FunctionPlan *plan, uint32_t from, uint32_t nodes)
{
    if (from + 1 == nodes || random_below(random, 16) == 0)
        return;
    uint32_t ways = 1 + random_below(random, MIN(nodes, 3));
    uint32_t to = from + 1 + random_below(random, nodes - from - 1);
    for (uint32_t i = 0; i < ways; i++, to = (to + nodes - 1) % nodes) {
        bool is_counted = ways > 1 || random_below(random, 4) == 0;
        VEC_PUSH(&plan->edges, {from, to, is_counted});
        plan->counter_count += is_counted;
    }
}

static uint32_t ways_out(const Graph *graph, uint32_t node)
{
    return graph->first_edge[node + 1] - graph->first_edge[node];
}

// The only way into a branch needs no counter.
static void drop_counters(Graph *graph)
{
    uint32_t arrivals[MAX_NODES] = {0};
    VEC_EACH (edge, &graph->plan.edges)
        arrivals[edge->to]++;
    VEC_EACH (edge, &graph->plan.edges) {
        if (arrivals[edge->to] == 1 && ways_out(graph, edge->to) > 1 &&
            (edge->from == NONE || ways_out(graph, edge->from) > 1)) {
            edge->is_counted = false;
            graph->plan.counter_count--;
        }
    }
}

static void invent_graph(Random *random, uint64_t address, Graph *graph)
{
    *graph = (Graph){.plan = {address, "f", .counter_count = 1}};
    FunctionPlan *plan = &graph->plan;
    VEC_PUSH(&plan->edges, {NONE, 0, true});
    uint32_t nodes = 1 + random_below(random, MAX_NODES);
    for (uint32_t i = 0; i < nodes; i++) {
        VEC_PUSH(&plan->nodes, {address, 1 + random_below(random, 300), random_next(random)});
        address += VEC_LAST(&plan->nodes).size + random_below(random, 3);
        graph->first_edge[i] = plan->edges.count;
        add_ways_out(random, plan, i, nodes);
    }
    graph->first_edge[nodes] = plan->edges.count;
    if (random_below(random, 2))
        drop_counters(graph);
}

static void walk(Random *random, Graph *graph)
{
    for (uint32_t edge = 0;;) {
        uint32_t node = graph->plan.edges.items[edge].to;
        graph->passages[edge]++;
        graph->visits[node]++;
        uint32_t ways = ways_out(graph, node);
        if (ways == 0)
            return;
        edge = graph->first_edge[node] + random_below(random, ways);
    }
}

static void write_profile(Random *random, const Graph *graphs, Buffer *file)
{
    ProfileHeader header = {.shards = random_below(random, 2) ? SHARDS : 1};
    Buffer plan = {0};
    plan_encode_start(&plan, "program", 0);
    for (const Graph *graph = graphs; graph < graphs + FUNCTIONS; graph++) {
        plan_encode_function(&plan, &graph->plan);
        header.counter_count += graph->plan.counter_count;
    }
    profile_header_seal(&header, &plan);
    VEC_ZEROED(file, counts_file_offset(&header) + counts_size(&header));
    memcpy(file->items, &header, sizeof header);
    memcpy(file->items + sizeof header, plan.items, plan.count);
    uint64_t *counts = (void *)(file->items + counts_file_offset(&header));
    uint64_t counter = 0;
    for (const Graph *graph = graphs; graph < graphs + FUNCTIONS; graph++) {
        VEC_EACH (edge, &graph->plan.edges) {
            if (!edge->is_counted)
                continue;
            uint64_t *twins = counts + counter_offset(header.shards, counter++) / sizeof *counts;
            for (uint64_t left = graph->passages[edge - graph->plan.edges.items]; left > 0; left--)
                twins[random_below(random, header.shards) * COUNTERS_PER_PAGE]++;
        }
    }
    VEC_FREE(&plan);
}

static void expect_true_counts(const Graph *graph, const FunctionCounts *counts)
{
    const FunctionPlan *plan = &graph->plan;
    assert_int_equal(counts ? counts->calls : 0, graph->passages[0]);
    if (!counts)
        return;
    VEC_EACH (node, &plan->nodes)
        assert_int_equal(counts_at(counts, node->address), graph->visits[node - plan->nodes.items]);
    for (size_t i = 1; i < plan->edges.count; i++) {
        const PlanEdge *edge = &plan->edges.items[i];
        assert_int_equal(counts_edge(counts, plan->nodes.items[edge->from].address,
                                     plan->nodes.items[edge->to].address),
                         graph->passages[i]);
    }
}

static void walks_are_solved_exactly(void **state)
{
    (void)state;
    Random random = {1};
    for (int round = 0; round < 300; round++) {
        Graph graphs[FUNCTIONS];
        for (size_t i = 0; i < FUNCTIONS; i++) {
            invent_graph(&random, (i + 1) << 16, &graphs[i]);
            for (uint64_t left = random_number(&random) % 200; left > 0; left--)
                walk(&random, &graphs[i]);
        }
        Buffer file = {0};
        Profile profile;
        write_profile(&random, graphs, &file);
        assert_null(profile_parse("profile", file.items, file.count, &profile));
        for (Graph *graph = graphs; graph < graphs + FUNCTIONS; graph++) {
            expect_true_counts(graph, profile_function(&profile, graph->plan.address));
            function_plan_deinit(&graph->plan);
        }
        profile_deinit(&profile);
        VEC_FREE(&file);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(walks_are_solved_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
