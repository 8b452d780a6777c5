#include "profile/flow.h"
#include "base/random.h"
#include "profile/circulation.h"

#include <setjmp.h>

#include <cmocka.h>

#define UNKNOWN UINT64_MAX

static FlowCount flow_count(uint64_t count)
{
    return count == UNKNOWN ? (FlowCount){0} : (FlowCount){count, true};
}

// Node 0 is entered from outside, and the last node leaves.
static FlowGraph graph_of(const uint64_t *counts, size_t count, const uint32_t (*edges)[2],
                          size_t edge_count)
{
    FlowGraph graph = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(&graph.nodes, flow_count(counts[i]));
    for (size_t i = 0; i < edge_count; i++)
        VEC_PUSH(&graph.edges, {edges[i][0], .to = edges[i][1]});
    VEC_PUSH(&graph.edges, {NONE, .to = 0});
    VEC_PUSH(&graph.edges, {(uint32_t)count - 1, .to = NONE});
    return graph;
}

static void assert_balanced(const FlowGraph *graph)
{
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        uint64_t in = 0;
        uint64_t out = 0;
        VEC_EACH (edge, &graph->edges) {
            in += edge->to == i ? edge->flow.count : 0;
            out += edge->from == i ? edge->flow.count : 0;
        }
        assert_int_equal(in, graph->nodes.items[i].count);
        assert_int_equal(out, graph->nodes.items[i].count);
    }
}

static void assert_diamond(const uint64_t given[4], const uint64_t expected[4])
{
    static const uint32_t edges[][2] = {{0, 1}, {0, 2}, {1, 3}, {2, 3}};
    FlowGraph graph = graph_of(given, 4, edges, COUNT_OF(edges));
    infer_flow(&graph);
    assert_balanced(&graph);
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(graph.nodes.items[i].count, expected[i]);
    flow_graph_deinit(&graph);
}

static void gaps_are_filled(void **state)
{
    (void)state;
    assert_diamond((uint64_t[]){100, 30, UNKNOWN, UNKNOWN}, (uint64_t[]){100, 30, 70, 100});
    assert_diamond((uint64_t[]){UNKNOWN, 30, 70, UNKNOWN}, (uint64_t[]){100, 30, 70, 100});
    assert_diamond((uint64_t[]){100, 0, UNKNOWN, 100}, (uint64_t[]){100, 0, 100, 100});
}

static void unknown_ways_share_evenly(void **state)
{
    (void)state;
    assert_diamond((uint64_t[]){100, UNKNOWN, UNKNOWN, 100}, (uint64_t[]){100, 50, 50, 100});
}

static void a_lone_dissenter_is_outvoted(void **state)
{
    (void)state;
    assert_diamond((uint64_t[]){100, 30, 70, 0}, (uint64_t[]){100, 30, 70, 100});
}

static void huge_counts_do_not_overflow(void **state)
{
    (void)state;
    const uint64_t unit = (uint64_t)1 << 61;
    assert_diamond((uint64_t[]){7 * unit, 3 * unit, UNKNOWN, UNKNOWN},
                   (uint64_t[]){7 * unit, 3 * unit, 4 * unit, 7 * unit});
}

static void a_loop_that_ran_was_entered(void **state)
{
    (void)state;
    static const uint32_t edges[][2] = {{0, 1}, {1, 1}, {1, 2}};
    FlowGraph graph = graph_of((uint64_t[]){0, 1000, 0}, 3, edges, COUNT_OF(edges));
    infer_flow(&graph);
    assert_balanced(&graph);
    assert_int_equal(graph.nodes.items[0].count, 1);
    assert_int_equal(graph.edges.items[1].flow.count, 1000);
    flow_graph_deinit(&graph);
}

static FlowCount random_count(Random *random)
{
    return flow_count(
        random_below(random, 2) ? UNKNOWN : random_below(random, 3) * random_below(random, 1000));
}

static void any_graph_balances_and_then_stays(void **state)
{
    (void)state;
    Random random = {1};
    for (int round = 0; round < 500; round++) {
        uint32_t size = 1 + (uint32_t)random_below(&random, 30);
        FlowGraph graph = {0};
        VEC_PUSH(&graph.edges, {NONE, .to = 0});
        for (uint32_t i = 0; i < size; i++) {
            VEC_PUSH(&graph.nodes, random_count(&random));
            for (uint64_t left = random_below(&random, 4); left > 0; left--) {
                uint32_t to = (uint32_t)random_below(&random, size + 1);
                VEC_PUSH(&graph.edges, {i, to == size ? NONE : to, .flow = random_count(&random)});
            }
        }
        infer_flow(&graph);
        assert_balanced(&graph);
        U64Vec before = {0};
        VEC_EACH (node, &graph.nodes)
            node->is_known = true;
        VEC_EACH (edge, &graph.edges) {
            edge->flow.is_known = true;
            VEC_PUSH(&before, edge->flow.count);
        }
        infer_flow(&graph);
        for (size_t i = 0; i < before.count; i++)
            assert_int_equal(graph.edges.items[i].flow.count, before.items[i]);
        VEC_FREE(&before);
        flow_graph_deinit(&graph);
    }
}

enum {
    VERTICES = 4,
    ARCS = 5,
    FLOWS = 7,  // tried on each arc
};

// INT64_MAX if the flow does not balance.
static int64_t cost_of(const Arcs *arcs)
{
    int64_t surplus[VERTICES] = {0};
    int64_t cost = 0;
    VEC_EACH (arc, arcs) {
        int64_t above = arc->flow - arc->wanted;
        cost += above > 0 ? above * arc->raise_cost : -above * arc->cut_cost;
        surplus[arc->from] -= arc->flow;
        surplus[arc->to] += arc->flow;
    }
    for (int i = 0; i < VERTICES; i++)
        if (surplus[i])
            return INT64_MAX;
    return cost;
}

static void no_circulation_is_cheaper(void **state)
{
    (void)state;
    Random random = {2};
    for (int round = 0; round < 100; round++) {
        Arcs arcs = {0};
        for (int i = 0; i < ARCS; i++) {
            Arc arc = {.from = (uint32_t)random_below(&random, VERTICES)};
            arc.to = (uint32_t)random_below(&random, VERTICES);
            arc.wanted = (int64_t)random_below(&random, 4);
            arc.raise_cost = 1 + (int32_t)random_below(&random, 9);
            arc.cut_cost = 1 + (int32_t)random_below(&random, 9);
            VEC_PUSH(&arcs, arc);
        }
        balance_circulation(&arcs, VERTICES);
        int64_t found = cost_of(&arcs);
        for (int choice = 0; choice < FLOWS * FLOWS * FLOWS * FLOWS * FLOWS; choice++) {
            int rest = choice;
            VEC_EACH (arc, &arcs) {
                arc->flow = rest % FLOWS;
                rest /= FLOWS;
            }
            assert_true(found <= cost_of(&arcs));
        }
        VEC_FREE(&arcs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_are_filled),
        cmocka_unit_test(unknown_ways_share_evenly),
        cmocka_unit_test(a_lone_dissenter_is_outvoted),
        cmocka_unit_test(huge_counts_do_not_overflow),
        cmocka_unit_test(a_loop_that_ran_was_entered),
        cmocka_unit_test(any_graph_balances_and_then_stays),
        cmocka_unit_test(no_circulation_is_cheaper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
