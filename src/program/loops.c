#include "program/loops.h"

enum {
    // Each level of nesting visits its nodes and edges again.
    MAX_VISITS = 1 << 25
};

typedef struct {
    uint32_t number, low;  // as in Tarjan's algorithm; `number` is 0 until the node is visited
    uint32_t next_edge;
    uint32_t component;  // named by one of its nodes; NONE while the node is on the stack
    bool is_reached;
} Node;

// A loop whose own sub-loops are still to be found.
typedef struct {
    uint64_t lowest_entry;
    uint32_t first, count;  // in Search.order
    uint32_t parent;
} Region;

typedef struct {
    const Graph *graph;
    LoopForest *forest;
    Node *nodes;
    uint32_t *order;  // the nodes, with those of each region together
    U32Vec path, stack, finished;
    VEC(Region) pending;
    uint32_t loop;  // that is being taken apart, or NONE for the whole graph
    uint32_t next_number;
    size_t visits;
} Search;

#define EACH_EDGE(edge, graph, node) \
    for (uint32_t edge = (graph)->first_edge[node]; (edge) < (graph)->first_edge[(node) + 1]; \
         (edge)++)

static void mark_reached(Search *search)
{
    const Graph *graph = search->graph;
    search->nodes[graph->entry].is_reached = true;
    VEC_PUSH(&search->stack, graph->entry);
    while (search->stack.count) {
        uint32_t node = VEC_POP(&search->stack);
        EACH_EDGE (edge, graph, node) {
            Node *to = &search->nodes[graph->targets[edge]];
            if (!to->is_reached)
                VEC_PUSH(&search->stack, graph->targets[edge]);
            to->is_reached = true;
        }
    }
}

// Whether an edge to this node is part of what is being searched.
static bool is_inside(const Search *search, uint32_t node)
{
    return search->forest->innermost.items[node] == search->loop &&
           !search->forest->enters.items[node];
}

static void enter(Search *search, uint32_t index)
{
    Node *node = &search->nodes[index];
    node->number = node->low = ++search->next_number;
    node->next_edge = search->graph->first_edge[index];
    node->component = NONE;
    VEC_PUSH(&search->path, index);
    VEC_PUSH(&search->stack, index);
}

static void leave(Search *search)
{
    uint32_t index = VEC_POP(&search->path);
    Node *node = &search->nodes[index];
    if (search->path.count) {
        Node *before = &search->nodes[VEC_LAST(&search->path)];
        before->low = MIN(before->low, node->low);
    }
    while (node->low == node->number && node->component == NONE) {
        uint32_t member = VEC_POP(&search->stack);
        search->nodes[member].component = index;
        VEC_PUSH(&search->finished, member);
    }
}

static void find_components_from(Search *search, uint32_t root)
{
    const Graph *graph = search->graph;
    enter(search, root);
    while (search->path.count) {
        uint32_t index = VEC_LAST(&search->path);
        Node *node = &search->nodes[index];
        search->visits++;
        if (node->next_edge == graph->first_edge[index + 1]) {
            leave(search);
            continue;
        }
        uint32_t to = graph->targets[node->next_edge++];
        if (!is_inside(search, to))
            continue;
        if (search->nodes[to].number == 0)
            enter(search, to);
        else if (search->nodes[to].component == NONE)
            node->low = MIN(node->low, search->nodes[to].number);
    }
}

// Reorders the region's nodes so that those of each component are together.
static void find_components(Search *search, uint32_t *members, uint32_t count)
{
    search->next_number = 0;
    search->finished.count = 0;
    for (uint32_t i = 0; i < count; i++)
        search->nodes[members[i]].number = 0;
    for (uint32_t i = 0; i < count; i++)
        if (search->nodes[members[i]].number == 0)
            find_components_from(search, members[i]);
    for (size_t i = 0; i < search->finished.count; i++)
        members[i] = search->finished.items[i];
}

// Leaves `number` at 0 in just the nodes that another component leads to.
static void mark_entered(Search *search, const uint32_t *members, uint32_t count)
{
    const Graph *graph = search->graph;
    search->nodes[graph->entry].number = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Node *from = &search->nodes[members[i]];
        EACH_EDGE (edge, graph, members[i]) {
            Node *to = &search->nodes[graph->targets[edge]];
            if (is_inside(search, graph->targets[edge]) && to->component != from->component &&
                to->is_reached == from->is_reached)
                to->number = 0;
        }
    }
}

static bool has_cycle(const Search *search, const uint32_t *members, uint32_t count)
{
    if (count == 1 && is_inside(search, members[0]))
        EACH_EDGE (edge, search->graph, members[0])
            if (search->graph->targets[edge] == members[0])
                return true;
    return count > 1;
}

static void add_region(Search *search, uint32_t first, uint32_t count)
{
    uint32_t lowest = NONE;
    uint32_t lowest_entry = NONE;
    for (const uint32_t *node = search->order + first; node < search->order + first + count;
         node++) {
        lowest = MIN(lowest, *node);
        if (search->nodes[*node].number == 0) {
            lowest_entry = MIN(lowest_entry, *node);
            search->forest->enters.items[*node] = true;
        }
    }
    lowest_entry = lowest_entry == NONE ? lowest : lowest_entry;
    search->forest->enters.items[lowest_entry] = true;
    VEC_PUSH(&search->pending, {lowest_entry, first, count, search->loop});
}

static ORDER(compare_descending, uint64_t, COMPARE(*b, *a));

static void take_apart(Search *search, uint32_t first, uint32_t count)
{
    uint32_t *members = search->order + first;
    find_components(search, members, count);
    mark_entered(search, members, count);
    size_t before = search->pending.count;
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        uint32_t component = search->nodes[members[start]].component;
        while (end < count && search->nodes[members[end]].component == component)
            end++;
        if (has_cycle(search, members + start, end - start))
            add_region(search, first + start, end - start);
    }
    if (search->pending.count > before + 1)
        qsort(search->pending.items + before, search->pending.count - before, sizeof(Region),
              compare_descending);
}

static void add_loop(Search *search, Region region)
{
    LoopForest *forest = search->forest;
    search->loop = (uint32_t)forest->loops.count;
    uint32_t depth = region.parent == NONE ? 1 : forest->loops.items[region.parent].depth + 1;
    VEC_PUSH(&forest->loops, {region.parent, depth, search->loop + 1});
    for (uint32_t i = 0; i < region.count; i++)
        forest->innermost.items[search->order[region.first + i]] = search->loop;
    take_apart(search, region.first, region.count);
}

static bool has_backward_edge(const Graph *graph)
{
    for (uint32_t node = 0; node < graph->node_count; node++)
        EACH_EDGE (edge, graph, node)
            if (graph->targets[edge] <= node)
                return true;
    return false;
}

bool find_loops(const Graph *graph, LoopForest *forest)
{
    uint32_t count = graph->node_count;
    *forest = (LoopForest){0};
    VEC_ZEROED(&forest->enters, count);
    VEC_ZEROED(&forest->innermost, count);
    memset(forest->innermost.items, 0xff, count * sizeof(uint32_t));
    if (!has_backward_edge(graph))
        return true;
    Search search = {graph, forest, xcalloc(count, sizeof(Node)), xcalloc(count, sizeof(uint32_t)),
                     .loop = NONE};
    for (uint32_t node = 0; node < count; node++)
        search.order[node] = node;
    mark_reached(&search);
    take_apart(&search, 0, count);
    while (search.pending.count && search.visits <= MAX_VISITS)
        add_loop(&search, VEC_POP(&search.pending));
    for (size_t i = forest->loops.count; i-- > 0;) {
        const Loop *loop = &forest->loops.items[i];
        if (loop->parent != NONE && forest->loops.items[loop->parent].end < loop->end)
            forest->loops.items[loop->parent].end = loop->end;
    }
    bool is_done = search.pending.count == 0;
    VEC_FREE(&search.pending);
    VEC_FREE(&search.finished);
    VEC_FREE(&search.stack);
    VEC_FREE(&search.path);
    free(search.order);
    free(search.nodes);
    return is_done;
}

void loop_forest_deinit(LoopForest *forest)
{
    VEC_FREE(&forest->loops);
    VEC_FREE(&forest->innermost);
    VEC_FREE(&forest->enters);
}
