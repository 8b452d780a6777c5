#include "report/cost_rows.h"

#include "text/text.h"

static CostRow row_of(Item item, Cost self, Cost total)
{
    return (CostRow){
        .item = item, .self = self, .total = total, .parent = NONE, .calls = NO_NUMBER};
}

static int by_identity(const CostRow *first, const CostRow *second)
{
    const Item *a = &first->item;
    const Item *b = &second->item;
    if (a->subject != b->subject)
        return COMPARE(a->subject, b->subject);
    return a->file != b->file ? COMPARE(a->file, b->file) : COMPARE(a->line, b->line);
}

static ORDER(by_self, CostRow, costlier_first(a->self, b->self), costlier_first(a->total, b->total),
             by_identity(a, b));

static ORDER(by_total, CostRow, costlier_first(a->total, b->total), by_self(a, b));

// Adding one turns NO_NUMBER into the least.
static ORDER(by_calls, CostRow, COMPARE(b->calls + 1, a->calls + 1), by_total(a, b));

static void sort_rows(CostRows *rows, RowOrder order)
{
    VEC_SORT(rows, order == SORT_SELF ? by_self : order == SORT_CALLS ? by_calls : by_total);
}

CostRows tree_rows(const Items *items, const CallTree *tree, TreeLimit limit)
{
    CostRows rows = {0};
    U32Vec path = {0};  // the row at each depth
    VEC_PUSH(&path, NONE);
    bool descend = true;
    for (uint32_t at = 0; (at = call_tree_next(tree, at, descend)) != NONE;) {
        const CallNode *node = &tree->nodes.items[at];
        bool is_shown = node->total.weight >= limit.least_weight;
        descend = is_shown && node->depth != limit.depth;
        if (!is_shown)
            continue;
        CostRow row =
            row_of(items ? items->items.items[node->item] : (Item){0}, node->self, node->total);
        row.node = at;
        row.depth = node->depth;
        path.count = node->depth;
        row.parent = VEC_LAST(&path);
        VEC_PUSH(&path, (uint32_t)rows.count);
        VEC_PUSH(&rows, row);
    }
    VEC_FREE(&path);
    return rows;
}

// The loops that drive a program have the greatest totals, and are seldom what is looked for. So
// while the nest is put in order, its totals weigh only the code of the loops themselves.
static CostRows nested_loop_rows(const Breakdown *breakdown)
{
    const Items *items = &breakdown->items;
    const Places *places = items->places;
    CallTree nest = {0};
    call_tree_add(&nest, NONE, NONE);
    VEC_EACH (loop, &places->loops)
        call_tree_add(&nest, loop->parent == NONE ? 0 : loop->parent + 1, NONE);
    CallNode *nodes = nest.nodes.items;
    for (uint32_t i = 0; i < items->items.count; i++) {
        if (items->items.items[i].kind != BY_LOOP)
            continue;
        CallNode *node = &nodes[items->items.items[i].subject + 1];
        node->item = i;
        node->self = breakdown->costs[i].self;
        node->total = (Cost){breakdown->costs[i].total.samples, .weight = node->self.weight};
    }
    for (size_t i = nest.nodes.count - 1; i > 0; i--)
        nodes[nodes[i].parent].total.weight += nodes[i].total.weight;
    call_tree_link(&nest);
    VEC_EACH (node, &nest.nodes)
        if (node->item != NONE)
            node->total = breakdown->costs[node->item].total;
    CostRows rows = tree_rows(items, &nest, (TreeLimit){0});
    call_tree_deinit(&nest);
    return rows;
}

CostRows flat_rows(const Breakdown *breakdown, const RoutineCounts *counts, RowOrder order)
{
    if (order == SORT_NESTED)
        return nested_loop_rows(breakdown);
    const Items *items = &breakdown->items;
    CostRows rows = {0};
    VEC_EACH (item, &items->items) {
        ItemCost cost = breakdown->costs[item - items->items.items];
        if (item->kind != items->by || !cost.total.samples)
            continue;
        CostRow row = row_of(*item, cost.self, cost.total);
        if (item->kind == BY_LOOP)
            row.depth = items->places->loops.items[item->subject].depth;
        if (counts && item->kind == BY_FUNCTION)
            row.calls = routine_entries(counts, item->routine);
        VEC_PUSH(&rows, row);
    }
    sort_rows(&rows, order);
    return rows;
}

static void add_counted_calls(const Places *places, const RoutineCounts *counts,
                              const bool *is_chosen, bool of_callers, CostRows *rows)
{
    size_t *numbers = xcalloc(places->routines.count + 1, sizeof *numbers);
    for (size_t i = 0; i < rows->count; i++)
        numbers[rows->items[i].item.routine] = i + 1;
    VEC_EACH (call, &counts->calls) {
        uint32_t other = of_callers ? call->caller : call->callee;
        if (!is_chosen[of_callers ? call->callee : call->caller])
            continue;
        if (!numbers[other]) {
            VEC_PUSH(rows, row_of(function_item(places, other), (Cost){0}, (Cost){0}));
            numbers[other] = rows->count;
        }
        CostRow *row = &rows->items[numbers[other] - 1];
        row->calls = count_add(row->calls == NO_NUMBER ? 0 : row->calls, call->count);
        row->calls_are_estimated |= call->is_estimate;
    }
    free(numbers);
}

CostRows call_rows(const Breakdown *breakdown, const bool *is_chosen, bool of_callers,
                   const RoutineCounts *counts, RowOrder order)
{
    const Items *items = &breakdown->items;
    ItemCost *costs = (of_callers ? breakdown_callers : breakdown_callees)(breakdown, is_chosen);
    CostRows rows = {0};
    for (size_t i = 0; i < items->items.count; i++)
        if (costs[i].total.samples)
            VEC_PUSH(&rows, row_of(items->items.items[i], costs[i].self, costs[i].total));
    free(costs);
    if (counts)
        add_counted_calls(items->places, counts, is_chosen, of_callers, &rows);
    sort_rows(&rows, order);
    return rows;
}
