#include "rewrite/passes/order.h"
#include "base/random.h"
#include "base/vec.h"

#include <math.h>
#include <setjmp.h>
#include <time.h>

#include <cmocka.h>

typedef void Ordering(const OrderGraph *graph, uint32_t *order);

typedef struct {
    VEC(OrderNode) nodes;
    VEC(OrderEdge) edges;
    U32Vec order;
} Case;

static void add_nodes(Case *c, size_t count, uint32_t size)
{
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(&c->nodes, (OrderNode){.size = size});
}

static void add_edge(Case *c, uint32_t from, uint32_t to, uint64_t count)
{
    VEC_PUSH(&c->edges, (OrderEdge){.from = from, .to = to, .count = count});
    c->nodes.items[to].count += count;
}

static void case_deinit(Case *c)
{
    VEC_FREE(&c->nodes);
    VEC_FREE(&c->edges);
    VEC_FREE(&c->order);
}

// Also checks that the result is a permutation.
static void solve(Case *c, Ordering *ordering)
{
    OrderGraph graph = {c->nodes.items, c->nodes.count, c->edges.items, c->edges.count};
    VEC_ZEROED(&c->order, graph.node_count);
    ordering(&graph, c->order.items);
    bool *seen = xcalloc(graph.node_count, sizeof *seen);
    VEC_EACH (node, &c->order) {
        assert_true(*node < graph.node_count);
        assert_false(seen[*node]);
        seen[*node] = true;
    }
    free(seen);
}

static void expect_order(Case *c, Ordering *ordering, const uint32_t *expected)
{
    solve(c, ordering);
    assert_memory_equal(c->order.items, expected, c->nodes.count * sizeof *expected);
    case_deinit(c);
}

// With repeated edges, self loops, empty nodes, and counts of every size that need not add up.
static Case arbitrary_graph(Random *random)
{
    Case c = {0};
    uint32_t count = 1 + random_below(random, 120);
    for (uint32_t i = 0; i < count; i++)
        add_nodes(&c, 1, random_below(random, 200));
    uint64_t shift = random_below(random, 64);
    for (uint64_t left = random_below(random, 4 * count); left > 0; left--) {
        uint32_t from = random_below(random, count);
        add_edge(&c, from, random_below(random, count), random_next(random) >> shift);
    }
    return c;
}

// Blocks with one or two successors, mostly nearby.
static Case control_flow(Random *random, uint32_t blocks)
{
    Case c = {0};
    for (uint32_t i = 0; i < blocks; i++)
        add_nodes(&c, 1, 8 + random_below(random, 40));
    for (uint32_t i = 0; i + 1 < blocks; i++) {
        add_edge(&c, i, i + 1, 20 + random_below(random, 200));
        uint32_t other = (i + 8 * blocks - 8 + random_below(random, 24)) % blocks;
        if (other != i + 1 && random_below(random, 4))
            add_edge(&c, i, other, 20 + random_below(random, 200));
    }
    return c;
}

// The score as the paper defines it.
static double ext_tsp_score(Case *c, const uint32_t *order)
{
    double *start = xcalloc(c->nodes.count, sizeof *start);
    for (size_t i = 1; i < c->nodes.count; i++)
        start[order[i]] = start[order[i - 1]] + c->nodes.items[order[i - 1]].size;
    double score = 0;
    VEC_EACH (edge, &c->edges) {
        double distance = start[edge->to] - start[edge->from] - c->nodes.items[edge->from].size;
        double reach = distance > 0 ? 1024 : 640;
        double weight = distance == 0 ? 1 : 0.1 * fmax(0, 1 - fabs(distance) / reach);
        score += weight * (double)edge->count;
    }
    free(start);
    return score;
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t old = *a;
    *a = *b;
    *b = old;
}

static double best_score(Case *c, uint32_t *order, size_t fixed)
{
    if (fixed == c->nodes.count)
        return ext_tsp_score(c, order);
    double best = 0;
    for (size_t i = fixed; i < c->nodes.count; i++) {
        swap(&order[fixed], &order[i]);
        best = fmax(best, best_score(c, order, fixed + 1));
        swap(&order[fixed], &order[i]);
    }
    return best;
}

static void any_graph_gives_one_permutation(void **state)
{
    (void)state;
    Ordering *orderings[] = {order_by_ext_tsp, order_by_cdsort};
    for (uint64_t seed = 0; seed < 1000; seed++) {
        Ordering *ordering = orderings[seed % 2];
        Case c = arbitrary_graph(&(Random){seed});
        Case same = arbitrary_graph(&(Random){seed});
        solve(&c, ordering);
        if (ordering == order_by_ext_tsp)
            assert_int_equal(c.order.items[0], 0);
        expect_order(&same, ordering, c.order.items);
        case_deinit(&c);
    }
}

static void empty_graph_is_accepted(void **state)
{
    (void)state;
    Case c = {0};
    solve(&c, order_by_ext_tsp);
    solve(&c, order_by_cdsort);
    case_deinit(&c);
}

static void hot_side_falls_through_and_cold_blocks_keep_their_order(void **state)
{
    (void)state;
    Case c = {0};
    add_nodes(&c, 6, 16);
    add_edge(&c, 0, 1, 0);
    add_edge(&c, 1, 2, 0);
    add_edge(&c, 2, 3, 0);
    add_edge(&c, 0, 5, 100);
    add_edge(&c, 5, 4, 100);
    expect_order(&c, order_by_ext_tsp, (uint32_t[]){0, 5, 4, 1, 2, 3});
}

static void loop_is_rotated_to_end_in_its_test(void **state)
{
    (void)state;
    Case c = {0};
    add_nodes(&c, 4, 16);
    add_edge(&c, 0, 1, 10);
    add_edge(&c, 1, 2, 500);
    add_edge(&c, 2, 1, 500);
    add_edge(&c, 1, 3, 10);
    expect_order(&c, order_by_ext_tsp, (uint32_t[]){0, 2, 1, 3});
}

static void block_order_is_near_the_best(void **state)
{
    (void)state;
    const int graphs = 300;
    double sum = 0;
    double worst = 1;
    for (int seed = 0; seed < graphs; seed++) {
        Case c = control_flow(&(Random){seed}, 4 + seed % 5);
        solve(&c, order_by_ext_tsp);
        double share = ext_tsp_score(&c, c.order.items) / best_score(&c, c.order.items, 1);
        sum += share;
        worst = fmin(worst, share);
        case_deinit(&c);
    }
    print_message("share of the best score: mean %.4f, worst %.4f\n", sum / graphs, worst);
    assert_true(sum / graphs > 0.99);
    assert_true(worst > 0.75);
}

static void callees_follow_their_callers_and_hot_groups_lead(void **state)
{
    (void)state;
    Case c = {0};
    add_nodes(&c, 5, 100);
    add_edge(&c, 3, 1, 10);
    add_edge(&c, 4, 2, 1000);
    VEC_EACH (call, &c.edges)
        call->offset = 90;
    expect_order(&c, order_by_cdsort, (uint32_t[]){4, 2, 3, 1, 0});
}

// The limit is loose enough for sanitizers, and far below what quadratic work would take.
static void solve_quickly(Case *c, Ordering *ordering)
{
    clock_t start = clock();
    solve(c, ordering);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    print_message("%zu nodes, %zu edges: %.2f s\n", c->nodes.count, c->edges.count, seconds);
    assert_true(seconds < 15);
}

static void huge_function_is_ordered_quickly_and_well(void **state)
{
    (void)state;
    Case c = control_flow(&(Random){1}, 100000);
    for (uint32_t i = 0; i < c.nodes.count; i++)
        VEC_PUSH(&c.order, i);
    double before = ext_tsp_score(&c, c.order.items);
    solve_quickly(&c, order_by_ext_tsp);
    assert_true(ext_tsp_score(&c, c.order.items) > before);
    case_deinit(&c);
}

static void huge_switch_is_ordered_quickly(void **state)
{
    (void)state;
    const uint32_t cases = 50000;
    Case c = {0};
    add_nodes(&c, cases + 2, 12);
    for (uint32_t i = 1; i <= cases; i++) {
        uint64_t count = 1 + 1000000 / i;
        add_edge(&c, 0, i, count);
        add_edge(&c, i, cases + 1, count);
    }
    solve_quickly(&c, order_by_ext_tsp);
    case_deinit(&c);
}

static void threaded_interpreter_is_ordered_quickly(void **state)
{
    (void)state;
    const uint32_t handlers = 400;
    Random random = {2};
    Case c = {0};
    add_nodes(&c, handlers, 30);
    for (uint32_t from = 0; from < handlers; from++)
        for (uint32_t to = 0; to < handlers; to++)
            add_edge(&c, from, to, random_below(&random, 1000));
    solve_quickly(&c, order_by_ext_tsp);
    case_deinit(&c);
}

static void huge_call_graph_is_ordered_quickly(void **state)
{
    (void)state;
    const uint32_t functions = 30000;
    Random random = {3};
    Case c = {0};
    for (uint32_t i = 0; i < functions; i++)
        add_nodes(&c, 1, 16 + random_below(&random, 600));
    for (uint32_t i = 0; i < 10 * functions; i++) {
        // A few functions take most of the calls, as in real programs.
        uint32_t callee = random_below(&random, functions >> random_below(&random, 12));
        uint64_t count = 1 + random_below(&random, 1U << random_below(&random, 20));
        add_edge(&c, i % functions, callee, count);
    }
    solve_quickly(&c, order_by_cdsort);
    case_deinit(&c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_graph_gives_one_permutation),
        cmocka_unit_test(empty_graph_is_accepted),
        cmocka_unit_test(hot_side_falls_through_and_cold_blocks_keep_their_order),
        cmocka_unit_test(loop_is_rotated_to_end_in_its_test),
        cmocka_unit_test(block_order_is_near_the_best),
        cmocka_unit_test(callees_follow_their_callers_and_hot_groups_lead),
        cmocka_unit_test(huge_function_is_ordered_quickly_and_well),
        cmocka_unit_test(huge_switch_is_ordered_quickly),
        cmocka_unit_test(threaded_interpreter_is_ordered_quickly),
        cmocka_unit_test(huge_call_graph_is_ordered_quickly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
