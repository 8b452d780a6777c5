// Self and total cost by one grouping. A sample counts once towards an item's total, however often
// the item is on its stack.
#pragma once

#include "report/call_tree.h"

typedef struct {
    Cost self, total;
} ItemCost;

typedef struct {
    const Selection *selection;
    Items items;
    CallTree tree;    // top-down
    ItemCost *costs;  // by item; those that no chosen sample met have none
} Breakdown;

// `is_shown` as for items_make. `shape` may be NULL.
void breakdown_make(const Selection *selection, const Places *places, Grouping by,
                    const bool *is_shown, const TreeShape *shape, Breakdown *breakdown);
void breakdown_deinit(Breakdown *breakdown);

// By item, what was spent in the chosen routines when it called them, or in it when they called it.
// The caller frees the result.
ItemCost *breakdown_callers(const Breakdown *breakdown, const bool *is_chosen);
ItemCost *breakdown_callees(const Breakdown *breakdown, const bool *is_chosen);

// `keys` has a number below `key_count`, or NONE, for each node. This replaces a key with NONE
// where it is also that of an ancestor, which leaves nodes whose totals can be added up.
void drop_nested_keys(const CallTree *tree, uint32_t *keys, size_t key_count);
