// The rows of a report, in the order in which they are shown.
#pragma once

#include "report/breakdown.h"
#include "report/call_counts.h"

typedef struct {
    Item item;
    Cost self, total;
    uint32_t depth;   // in a tree or a nest of loops, from 1; otherwise 0
    uint32_t parent;  // the row above it there, or NONE
    uint32_t node;    // in a tree, the one that it shows
    uint64_t calls;   // NO_NUMBER if they were not counted
    bool calls_are_estimated;
} CostRow;

typedef VEC(CostRow) CostRows;

typedef enum {
    SORT_SELF,
    SORT_TOTAL,
    SORT_CALLS,
    SORT_NESTED,  // loops only: by the self cost of each nest, with inner loops after theirs
} RowOrder;

// `counts` may be NULL, here and below.
CostRows flat_rows(const Breakdown *breakdown, const RoutineCounts *counts, RowOrder order);
// In preorder. Without `items`, the rows' items are left for the caller to fill in.
CostRows tree_rows(const Items *items, const CallTree *tree, TreeLimit limit);
// The callers or the callees of the chosen routines. Counted calls that no sample met have rows
// too.
CostRows call_rows(const Breakdown *breakdown, const bool *is_chosen, bool of_callers,
                   const RoutineCounts *counts, RowOrder order);
