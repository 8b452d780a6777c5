#include "report/breakdown.h"

void drop_nested_keys(const CallTree *tree, uint32_t *keys, size_t key_count)
{
    const CallNode *nodes = tree->nodes.items;
    bool *is_open = xcalloc(key_count + 1, sizeof *is_open);
    for (uint32_t at = nodes[0].first_child; at != NONE;) {
        if (keys[at] != NONE && is_open[keys[at]])
            keys[at] = NONE;
        else if (keys[at] != NONE)
            is_open[keys[at]] = true;
        uint32_t next = call_tree_next(tree, at, true);
        for (; next != NONE && at != nodes[next].parent; at = nodes[at].parent)
            if (keys[at] != NONE)
                is_open[keys[at]] = false;
        at = next;
    }
    free(is_open);
}

static uint32_t *new_keys(const CallTree *tree)
{
    uint32_t *keys = xcalloc(tree->nodes.count, sizeof *keys);
    keys[0] = NONE;
    return keys;
}

// Charges each node to the item that is its key, and frees the keys.
static ItemCost *sum_by_key(const Breakdown *breakdown, uint32_t *keys)
{
    const CallTree *tree = &breakdown->tree;
    ItemCost *costs = xcalloc(breakdown->items.items.count + 1, sizeof *costs);
    for (size_t i = 1; i < tree->nodes.count; i++)
        if (keys[i] != NONE)
            cost_add(&costs[keys[i]].self, tree->nodes.items[i].self);
    drop_nested_keys(tree, keys, breakdown->items.items.count);
    for (size_t i = 1; i < tree->nodes.count; i++)
        if (keys[i] != NONE)
            cost_add(&costs[keys[i]].total, tree->nodes.items[i].total);
    free(keys);
    return costs;
}

// The own code of a thread or process is all that runs in it, and is not hidden.
static void charge_roots(Breakdown *breakdown)
{
    const CallTree *tree = &breakdown->tree;
    uint32_t root = NONE;
    for (uint32_t at = 0; (at = call_tree_next(tree, at, true)) != NONE;) {
        const CallNode *node = &tree->nodes.items[at];
        if (node->depth == 1) {
            root = node->item;
            breakdown->costs[root] = (ItemCost){0};
            continue;
        }
        cost_add(&breakdown->costs[root].self, node->self);
        if (node->depth == 2)
            cost_add(&breakdown->costs[root].total, node->total);
    }
}

void breakdown_make(const Selection *selection, const Places *places, Grouping by,
                    const bool *is_shown, const TreeShape *shape, Breakdown *breakdown)
{
    *breakdown = (Breakdown){.selection = selection};
    TreeShape chosen = shape ? *shape : (TreeShape){0};
    chosen.flatten |= by == BY_MODULE;
    items_make(places, by, is_shown, &breakdown->items);
    call_tree_build(selection, &breakdown->items, &chosen, &breakdown->tree);
    uint32_t *keys = new_keys(&breakdown->tree);
    for (size_t i = 1; i < breakdown->tree.nodes.count; i++)
        keys[i] = breakdown->tree.nodes.items[i].item;
    breakdown->costs = sum_by_key(breakdown, keys);
    if (breakdown->items.roots.count)
        charge_roots(breakdown);
}

void breakdown_deinit(Breakdown *breakdown)
{
    items_deinit(&breakdown->items);
    call_tree_deinit(&breakdown->tree);
    free(breakdown->costs);
    breakdown->costs = NULL;
}

static bool is_of_chosen(const Breakdown *breakdown, uint32_t item, const bool *is_chosen)
{
    uint32_t routine = item == NONE ? NONE : breakdown->items.items.items[item].routine;
    return routine != NONE && is_chosen[routine];
}

static ItemCost *sum_calls(const Breakdown *breakdown, const bool *is_chosen, bool by_caller)
{
    const CallNode *nodes = breakdown->tree.nodes.items;
    uint32_t *keys = new_keys(&breakdown->tree);
    for (size_t i = 1; i < breakdown->tree.nodes.count; i++) {
        uint32_t caller = nodes[nodes[i].parent].item;
        uint32_t callee = nodes[i].item;
        keys[i] = NONE;
        if (is_of_chosen(breakdown, by_caller ? callee : caller, is_chosen))
            keys[i] = by_caller ? caller : callee;
    }
    return sum_by_key(breakdown, keys);
}

ItemCost *breakdown_callers(const Breakdown *breakdown, const bool *is_chosen)
{
    return sum_calls(breakdown, is_chosen, true);
}

ItemCost *breakdown_callees(const Breakdown *breakdown, const bool *is_chosen)
{
    return sum_calls(breakdown, is_chosen, false);
}
