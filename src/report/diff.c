#include "report/diff.h"

#include <inttypes.h>
#include <math.h>

enum {
    BEFORE,
    AFTER
};

typedef struct {
    const Items *items;  // of the later recording, if that has the item
    Item item;
    ItemCost costs[2];
    double change;  // in the weight that rows are ordered by
    size_t order;
} Pair;

typedef struct {
    VEC(Pair) pairs;
    Map numbers;
} Pairing;

// The module is left out where the name says enough, so that old/prog pairs with prog-new. It
// loses its endings, so that prog pairs with prog.fdpr.
char *pairing_name(const char *name, const char *path)
{
    bool needs_module = path && (!*name || name[0] == '[' || starts_with(name, "fn_"));
    const char *module = needs_module ? path_name(path) : "";
    return xformat("%s\n%.*s", name, (int)strcspn(module, "."), module);
}

static uint64_t key_of(const Items *items, const Item *item)
{
    char *name = pairing_name(item->kind == BY_MODULE ? "" : item_name(items, item),
                              places_module_path(items->places, item->module));
    const char *file = places_file(items->places, item->file);
    bool has_line = file && item->kind != BY_FUNCTION;
    bool by_address = item->kind == BY_ADDRESS || (item->kind == BY_LOOP && !has_line);
    char *text =
        xformat("%s\n%s:%" PRIu32 "\n%" PRIx64 "\n%" PRIu32, name, has_line ? path_name(file) : "",
                has_line ? item->line : 0, by_address ? item_address(items, item) : 0,
                item->kind == BY_LOOP ? items->places->loops.items[item->subject].depth : 0);
    uint64_t key = key_of_text(text) + item->kind;
    free(text);
    free(name);
    return key;
}

static void add_side(Pairing *pairing, const Breakdown *breakdown, int side)
{
    const Items *items = &breakdown->items;
    const CallTree *tree = &breakdown->tree;
    uint32_t *pair_of = xcalloc(items->items.count + 1, sizeof *pair_of);
    for (size_t i = 0; i < items->items.count; i++) {
        const Item *item = &items->items.items[i];
        pair_of[i] = NONE;
        if (item->kind != items->by || !breakdown->costs[i].total.samples)
            continue;
        pair_of[i] = VEC_INTERN(&pairing->pairs, &pairing->numbers, key_of(items, item),
                                (Pair){items, *item, .order = pairing->pairs.count});
        cost_add(&pairing->pairs.items[pair_of[i]].costs[side].self, breakdown->costs[i].self);
    }
    // Items that share a name may also share a stack, so their totals cannot just be added.
    uint32_t *keys = xcalloc(tree->nodes.count, sizeof *keys);
    for (size_t i = 1; i < tree->nodes.count; i++)
        keys[i] = pair_of[tree->nodes.items[i].item];
    drop_nested_keys(tree, keys, pairing->pairs.count);
    for (size_t i = 1; i < tree->nodes.count; i++)
        if (keys[i] < pairing->pairs.count)
            cost_add(&pairing->pairs.items[keys[i]].costs[side].total, tree->nodes.items[i].total);
    free(keys);
    free(pair_of);
}

static Cost compared(const Pair *pair, int side, RowOrder order)
{
    return order == SORT_TOTAL ? pair->costs[side].total : pair->costs[side].self;
}

static ORDER(largest_change_first, Pair, COMPARE(fabs(b->change), fabs(a->change)),
             costlier_first(a->costs[AFTER].self, b->costs[AFTER].self), RISING(order));

// The number of samples is taken to be Poisson's.
static double variance(Cost cost)
{
    return cost.samples ? (double)cost.weight * (double)cost.weight / (double)cost.samples : 0;
}

static void put_weight(Table *table, const char *title, Cost cost, bool is_time)
{
    if (is_time)
        table_put(table, NULL, title, CELL_TIME, (Cell){.real = (double)cost.weight});
    else
        table_put(table, NULL, title, CELL_COUNT, (Cell){.number = cost.weight});
}

static void put_cost(Table *table, const char *key, const char *weight_key, Cost cost)
{
    table_put(table, key, NULL, CELL_COUNT, (Cell){.number = cost.samples});
    table_put(table, weight_key, NULL, CELL_COUNT, (Cell){.number = cost.weight});
}

static void put_change(Table *table, const Pair *pair, const Selection *before, RowOrder order)
{
    double whole = (double)MAX(before->total.weight, 1);
    Cost old = compared(pair, BEFORE, order);
    Cost new = compared(pair, AFTER, order);
    double margin = 1.96 * sqrt(variance(old) + variance(new));
    bool is_clear = fabs(pair->change) > margin;
    put_weight(table, "before", old, selection_event(before)->is_time);
    put_weight(table, "after", new, selection_event(before)->is_time);
    table_put(table, "change", "change", CELL_SHIFT, (Cell){.real = pair->change / whole});
    table_put(table, "change_error", "", CELL_MARGIN, (Cell){.real = margin / whole});
    table_put(table, "significant", NULL, CELL_FLAG, (Cell){.number = is_clear});
    table_put_text(table, NULL, "", is_clear ? "*" : "");
    put_cost(table, "self", "self_weight", pair->costs[AFTER].self);
    put_cost(table, "total", "total_weight", pair->costs[AFTER].total);
    put_cost(table, "self_before", "self_weight_before", pair->costs[BEFORE].self);
    put_cost(table, "total_before", "total_weight_before", pair->costs[BEFORE].total);
}

static void find_changes(Pairing *pairing, RowOrder order)
{
    VEC_EACH (pair, &pairing->pairs)
        pair->change = (double)compared(pair, AFTER, order).weight -
                       (double)compared(pair, BEFORE, order).weight;
}

static void finish(Table *table, Pairing *pairing, const Selection *before)
{
    table_add_figure(table, "samples_before", CELL_COUNT, (Cell){.number = before->total.samples});
    table_add_figure(table, "weight_before", CELL_COUNT, (Cell){.number = before->total.weight});
    VEC_FREE(&pairing->pairs);
    map_deinit(&pairing->numbers);
}

Table diff_table(const Breakdown *before, const Breakdown *after, RowOrder order, size_t limit,
                 const TableStyle *style, size_t *row_count)
{
    Pairing pairing = {0};
    add_side(&pairing, after, AFTER);
    add_side(&pairing, before, BEFORE);
    find_changes(&pairing, order);
    VEC_SORT(&pairing.pairs, largest_change_first);
    *row_count = pairing.pairs.count;
    Table table = {0};
    for (size_t i = 0; i < pairing.pairs.count && (!limit || i < limit); i++) {
        const Pair *pair = &pairing.pairs.items[i];
        put_change(&table, pair, before->selection, order);
        put_item(&table, pair->items, &pair->item, NULL, style);
        table_end_row(&table);
    }
    finish(&table, &pairing, before->selection);
    return table;
}

// Each node of `merged` has the pair of the same index, and the greater of its two totals.
static void add_tree(Pairing *pairing, CallTree *merged, const Breakdown *breakdown, int side)
{
    const Items *items = &breakdown->items;
    uint64_t *keys = xcalloc(items->items.count + 1, sizeof *keys);
    for (size_t i = 0; i < items->items.count; i++)
        keys[i] = key_of(items, &items->items.items[i]);
    uint32_t *index_of = xcalloc(breakdown->tree.nodes.count, sizeof *index_of);
    for (uint32_t at = 0; (at = call_tree_next(&breakdown->tree, at, true)) != NONE;) {
        const CallNode *node = &breakdown->tree.nodes.items[at];
        uint32_t parent = index_of[node->parent];
        uint64_t *index = map_at(&pairing->numbers, keys[node->item] + ((uint64_t)parent << 32));
        if (!*index) {
            *index = call_tree_add(merged, parent, NONE);
            VEC_PUSH(&pairing->pairs, (Pair){items, .item = items->items.items[node->item]});
        }
        index_of[at] = (uint32_t)*index;
        ItemCost *cost = &pairing->pairs.items[*index].costs[side];
        cost_add(&cost->self, node->self);
        cost_add(&cost->total, node->total);
        if (costlier_first(cost->total, merged->nodes.items[*index].total) < 0)
            merged->nodes.items[*index].total = cost->total;
    }
    free(index_of);
    free(keys);
}

Table diff_tree(const Breakdown *before, const Breakdown *after, TreeLimit cut, size_t limit,
                const TableStyle *style, size_t *row_count)
{
    Pairing pairing = {0};
    CallTree merged = {0};
    call_tree_add(&merged, NONE, NONE);
    VEC_PUSH(&pairing.pairs, (Pair){0});
    add_tree(&pairing, &merged, after, AFTER);
    add_tree(&pairing, &merged, before, BEFORE);
    find_changes(&pairing, SORT_TOTAL);
    call_tree_link(&merged);
    CostRows rows = tree_rows(NULL, &merged, cut);
    *row_count = rows.count;
    rows.count = limit ? MIN(rows.count, limit) : rows.count;
    Table table = {0};
    Guides guides = guides_of(&rows);
    Buffer guide = {0};
    VEC_EACH (row, &rows) {
        const Pair *pair = &pairing.pairs.items[row->node];
        row->item = pair->item;
        guide.count = 0;
        write_guide(&guide, &guides, (uint32_t)(row - rows.items));
        put_change(&table, pair, before->selection, SORT_TOTAL);
        put_nesting(&table, row, &guides, style);
        put_item(&table, pair->items, &pair->item, &guide, style);
        table_end_row(&table);
    }
    VEC_FREE(&guide);
    guides_deinit(&guides);
    VEC_FREE(&rows);
    call_tree_deinit(&merged);
    finish(&table, &pairing, before->selection);
    return table;
}
