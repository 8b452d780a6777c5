#include "report/call_tree.h"

// Where a stack leads in the tree.
typedef struct {
    uint32_t root;     // that the rest was found for; NONE at first
    uint32_t node;     // NONE while the focus has yet to come
    uint32_t charged;  // where its samples go; NONE if they are dropped
} Reach;

// The outermost and innermost of a place's source frames that are in focus, or NONE.
typedef struct {
    uint32_t first, last;
} Focus;

typedef struct {
    const Recording *recording;
    const Items *items;
    const TreeShape *shape;
    CallTree *tree;
    Map children;
    Reach *reaches;  // by stack
    Focus *focuses;  // by place
    U32Vec pending;
} Building;

uint32_t call_tree_add(CallTree *tree, uint32_t parent, uint32_t item)
{
    VEC_PUSH(&tree->nodes,
             (CallNode){.item = item,
                        .parent = parent,
                        .depth = parent == NONE ? 0 : tree->nodes.items[parent].depth + 1,
                        .first_child = NONE,
                        .next_sibling = NONE});
    return (uint32_t)tree->nodes.count - 1;
}

// Most nodes have one child, so the first is kept out of the map.
static uint32_t child_of(Building *building, uint32_t parent, uint32_t item)
{
    CallTree *tree = building->tree;
    const CallNode *node = &tree->nodes.items[parent];
    if (building->shape->flatten && node->item == item)
        return parent;
    if (node->first_child == NONE) {
        uint32_t child = call_tree_add(tree, parent, item);
        tree->nodes.items[parent].first_child = child;
        return child;
    }
    if (tree->nodes.items[node->first_child].item == item)
        return node->first_child;
    uint64_t *child = map_at(&building->children, (uint64_t)parent << 32 | item);
    if (!*child)
        *child = call_tree_add(tree, parent, item);
    return (uint32_t)*child;
}

static Focus *find_focuses(const Places *places, const bool *is_focus)
{
    Focus *focuses = xcalloc(places->places.count + 1, sizeof *focuses);
    VEC_EACH (place, &places->places) {
        Focus focus = {NONE, NONE};
        for (uint32_t level = 0; is_focus && level < place->frame_count; level++)
            if (is_focus[place_frames(places, place)[level].routine])
                focus = (Focus){MIN(focus.first, level), level};
        focuses[place - places->places.items] = focus;
    }
    return focuses;
}

static Reach enter_place(Building *building, Reach reach, uint32_t place)
{
    Focus focus = building->focuses[place];
    uint32_t first_level = 0;
    if (reach.node == NONE) {
        if (focus.first == NONE)
            return reach;
        reach.node = reach.root;
        first_level = focus.first;
    }
    bool above = building->shape->above_focus;
    if (!above || focus.last != NONE)
        reach.charged = reach.node;
    const ItemPath *path = &building->items->paths.items[place];
    for (uint32_t i = 0; i < path->step_count; i++) {
        ItemStep step = building->items->steps.items[path->first_step + i];
        if (step.level < first_level)
            continue;
        reach.node = child_of(building, reach.node, step.item);
        if (!above || (focus.last != NONE && (step.level == NONE || step.level <= focus.last)))
            reach.charged = reach.node;
    }
    return reach;
}

static Reach follow_stack(Building *building, uint32_t root, uint32_t stack)
{
    const StackNode *stacks = building->recording->stacks.items;
    for (; stack != NONE && building->reaches[stack].root != root; stack = stacks[stack].caller)
        VEC_PUSH(&building->pending, stack);
    bool waits = building->shape->is_focus && !building->shape->above_focus;
    Reach reach =
        stack != NONE ? building->reaches[stack] : (Reach){root, waits ? NONE : root, NONE};
    while (building->pending.count) {
        stack = VEC_POP(&building->pending);
        reach = building->reaches[stack] = enter_place(building, reach, stacks[stack].frame);
    }
    return reach;
}

static bool is_self(const Building *building, uint32_t stack)
{
    uint32_t place = building->recording->stacks.items[stack].frame;
    uint32_t innermost = building->items->places->places.items[place].frame_count - 1;
    return building->items->paths.items[place].is_self &&
           (!building->shape->above_focus || building->focuses[place].last == innermost);
}

static void add_stack(Building *building, const StackCost *stack)
{
    const U32Vec *roots = &building->items->roots;
    uint32_t subject = building->items->by == BY_STATE ? stack->state : stack->thread;
    uint32_t root = roots->count ? child_of(building, 0, roots->items[subject]) : 0;
    uint32_t charged = follow_stack(building, root, stack->stack).charged;
    building->tree->node_of_stack.items[stack->stack] = charged;
    if (charged == NONE)
        return;
    CallNode *node = &building->tree->nodes.items[charged];
    cost_add(&node->ending, stack->cost);
    cost_add(&node->total, stack->cost);
    if (is_self(building, stack->stack))
        cost_add(&node->self, stack->cost);
}

void call_tree_build(const Selection *selection, const Items *items, const TreeShape *shape,
                     CallTree *tree)
{
    *tree = (CallTree){0};
    size_t stack_count = selection->recording->stacks.count;
    Building building = {selection->recording, items, shape, .tree = tree};
    building.focuses = find_focuses(items->places, shape->is_focus);
    building.reaches = xcalloc(stack_count + 1, sizeof *building.reaches);
    for (size_t i = 0; i < stack_count; i++)
        building.reaches[i].root = NONE;
    VEC_ZEROED(&tree->node_of_stack, stack_count);
    call_tree_add(tree, NONE, NONE);
    VEC_EACH (stack, &selection->stacks)
        add_stack(&building, stack);
    map_deinit(&building.children);
    free(building.reaches);
    free(building.focuses);
    VEC_FREE(&building.pending);
    CallNode *nodes = tree->nodes.items;
    for (size_t i = tree->nodes.count - 1; i > 0; i--)
        cost_add(&nodes[nodes[i].parent].total, nodes[i].total);
    call_tree_link(tree);
}

typedef struct {
    Cost total;
    uint32_t node;
} Sibling;

typedef VEC(Sibling) Siblings;

static ORDER(compare_siblings, Sibling, costlier_first(a->total, b->total), RISING(node));

static void order_children(CallNode *nodes, CallNode *parent, Siblings *siblings)
{
    siblings->count = 0;
    for (uint32_t at = parent->first_child; at != NONE; at = nodes[at].next_sibling)
        VEC_PUSH(siblings, (Sibling){nodes[at].total, at});
    VEC_SORT(siblings, compare_siblings);
    uint32_t *link = &parent->first_child;
    VEC_EACH (sibling, siblings) {
        *link = sibling->node;
        link = &nodes[sibling->node].next_sibling;
    }
    *link = NONE;
}

// Nodes that no sample reached stay unlinked.
void call_tree_link(CallTree *tree)
{
    CallNode *nodes = tree->nodes.items;
    VEC_EACH (node, &tree->nodes)
        node->first_child = node->next_sibling = NONE;
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        if (!nodes[i].total.samples)
            continue;
        nodes[i].next_sibling = nodes[nodes[i].parent].first_child;
        nodes[nodes[i].parent].first_child = i;
    }
    Siblings siblings = {0};
    VEC_EACH (node, &tree->nodes)
        order_children(nodes, node, &siblings);
    VEC_FREE(&siblings);
}

uint32_t call_tree_next(const CallTree *tree, uint32_t at, bool descend)
{
    const CallNode *nodes = tree->nodes.items;
    if (descend && nodes[at].first_child != NONE)
        return nodes[at].first_child;
    while (at != 0 && nodes[at].next_sibling == NONE)
        at = nodes[at].parent;
    return nodes[at].next_sibling;
}

void call_tree_deinit(CallTree *tree)
{
    VEC_FREE(&tree->nodes);
    VEC_FREE(&tree->node_of_stack);
}
