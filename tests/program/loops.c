// Loop nests against their definition, worked out by brute force on sets of nodes.
#include "program/loops.h"

#include "property.h"

enum {
    MAX_NODES = 40,
    GRAPHS = 10000,
};

typedef uint64_t Set;

typedef struct {
    uint32_t count, entry;
    Set successors[MAX_NODES];
} Matrix;

typedef struct {
    Set nodes, entries;
    Set parent;  // its nodes; 0 for none
    uint64_t depth;
} Nest;

typedef VEC(Nest) Nests;

static Set bit(uint32_t node)
{
    return (Set)1 << node;
}

// What paths of one or more edges lead to, stepping only on `allowed`.
static Set reach(const Matrix *graph, uint32_t from, Set allowed)
{
    Set found = graph->successors[from] & allowed;
    for (Set before = 0; before != found;) {
        before = found;
        for (uint32_t node = 0; node < graph->count; node++)
            if (found & bit(node))
                found |= graph->successors[node] & allowed;
    }
    return found;
}

static Set entries_of(const Matrix *graph, Set nodes)
{
    Set live = bit(graph->entry) | reach(graph, graph->entry, ~(Set)0);
    Set sources = ~nodes & (nodes & live ? live : ~(Set)0);
    Set entries = nodes & bit(graph->entry);
    for (uint32_t node = 0; node < graph->count; node++)
        if (sources & bit(node))
            entries |= graph->successors[node] & nodes;
    return entries ? entries : nodes & -nodes;
}

static void reference(const Matrix *graph, Nest outer, Set allowed, Nests *nests)
{
    Nest found[MAX_NODES] = {{0}};  // by their lowest entry
    for (uint32_t node = 0; node < graph->count; node++) {
        Set onward = reach(graph, node, allowed);
        Set nodes = 0;
        for (uint32_t other = 0; onward & bit(node) && other < graph->count; other++)
            if (onward & bit(other) && reach(graph, other, allowed) & bit(node))
                nodes |= bit(other);
        Set entries = nodes ? entries_of(graph, nodes) : 0;
        if (entries)
            found[__builtin_ctzll(entries)] = (Nest){nodes, entries, outer.nodes, outer.depth + 1};
    }
    for (const Nest *nest = found; nest < found + MAX_NODES; nest++) {
        if (!nest->nodes)
            continue;
        VEC_PUSH(nests, *nest);
        reference(graph, *nest, nest->nodes & ~nest->entries, nests);
    }
}

static void shuffle(Random *random, uint32_t *items, uint32_t count)
{
    for (uint32_t i = count; i > 1; i--) {
        uint32_t other = (uint32_t)random_below(random, i);
        uint32_t held = items[i - 1];
        items[i - 1] = items[other];
        items[other] = held;
    }
}

// Each node's edges are given in a random order.
static Nests under_test(Random *random, const Matrix *graph)
{
    uint32_t first_edge[MAX_NODES + 1] = {0};
    uint32_t targets[MAX_NODES * MAX_NODES];
    for (uint32_t from = 0, edges = 0; from < graph->count; first_edge[++from] = edges) {
        for (uint32_t to = 0; to < graph->count; to++)
            if (graph->successors[from] & bit(to))
                targets[edges++] = to;
        shuffle(random, targets + first_edge[from], edges - first_edge[from]);
    }
    LoopForest forest;
    assert_true(find_loops(&(Graph){graph->count, graph->entry, first_edge, targets}, &forest));
    Nests nests = {0};
    for (uint32_t i = 0; i < forest.loops.count; i++) {
        const Loop *loop = &forest.loops.items[i];
        Nest nest = {.parent = loop->parent < nests.count ? nests.items[loop->parent].nodes : 0,
                     .depth = loop->depth};
        for (uint32_t node = 0; node < graph->count; node++) {
            nest.nodes |= loop_holds(&forest, i, node) ? bit(node) : 0;
            if (forest.innermost.items[node] == i && forest.enters.items[node])
                nest.entries |= bit(node);
        }
        VEC_PUSH(&nests, nest);
    }
    loop_forest_deinit(&forest);
    return nests;
}

// Half are chains with branches, as code is, and half have no shape.
static Matrix random_graph(Random *random)
{
    Matrix graph = {.count = 1 + (uint32_t)random_below(random, MAX_NODES)};
    bool is_chain = random_below(random, 2);
    graph.entry = is_chain ? 0 : (uint32_t)random_below(random, graph.count);
    for (uint32_t node = 0; is_chain && node + 1 < graph.count; node++)
        graph.successors[node] = bit(node + 1);
    for (uint64_t edges = random_below(random, (is_chain ? 1 : 3) * graph.count + 1); edges--;) {
        uint64_t from = random_below(random, graph.count);
        graph.successors[from] |= bit((uint32_t)random_below(random, graph.count));
    }
    return graph;
}

static void agrees_with_the_definition(void **state)
{
    (void)state;
    size_t irreducible = 0;
    size_t deep = 0;
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        Random random = {seed};
        Matrix graph = random_graph(&random);
        Nests expected = {0};
        reference(&graph, (Nest){0}, ~(Set)0, &expected);
        Nests found = under_test(&random, &graph);
        assert_int_equal(found.count, expected.count);
        if (found.count)
            assert_memory_equal(found.items, expected.items, found.count * sizeof(Nest));
        bool is_irreducible = false;
        bool is_deep = false;
        VEC_EACH (nest, &expected) {
            is_irreducible |= __builtin_popcountll(nest->entries) > 1;
            is_deep |= nest->depth >= 3;
        }
        irreducible += is_irreducible;
        deep += is_deep;
        VEC_FREE(&found);
        VEC_FREE(&expected);
    }
    print_message("%d graphs: %zu irreducible, %zu three or more deep\n", GRAPHS, irreducible,
                  deep);
    assert_true(irreducible > GRAPHS / 10 && deep > GRAPHS / 10);
}

// Node i leads to the next, and in the second half, back to the one as far from the middle.
static bool find_in_onion(uint32_t depth, size_t *loops)
{
    uint32_t count = 2 * depth;
    uint32_t *first_edge = xcalloc(count + 1, sizeof *first_edge);
    uint32_t *targets = xcalloc(count, 2 * sizeof *targets);
    for (uint32_t node = 0, edges = 0; node < count; first_edge[++node] = edges) {
        if (node + 1 < count)
            targets[edges++] = node + 1;
        if (node >= depth)
            targets[edges++] = count - 1 - node;
    }
    LoopForest forest;
    bool found = find_loops(&(Graph){count, 0, first_edge, targets}, &forest);
    *loops = forest.loops.count;
    loop_forest_deinit(&forest);
    free(targets);
    free(first_edge);
    return found;
}

static void gives_up_only_on_absurd_depth(void **state)
{
    (void)state;
    size_t loops = 0;
    assert_true(find_in_onion(1000, &loops));
    assert_int_equal(loops, 1000);
    assert_false(find_in_onion(100000, &loops));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_the_definition),
        cmocka_unit_test(gives_up_only_on_absurd_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
