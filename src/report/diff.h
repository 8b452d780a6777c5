// What changed between two recordings, which may be of different builds.
#pragma once

#include "report/cost_table.h"

// Equal for functions that count as the same in two recordings. The caller frees it.
char *pairing_name(const char *name, const char *path);

// Rows are matched by name, and come by the size of their change in self cost, or in total cost
// under SORT_TOTAL. `limit` bounds their number, unless it is 0; `row_count` gets it beforehand.
Table diff_table(const Breakdown *before, const Breakdown *after, RowOrder order, size_t limit,
                 const TableStyle *style, size_t *row_count);
// The same for the top-down trees: each path that is in either, with the change in its total.
Table diff_tree(const Breakdown *before, const Breakdown *after, TreeLimit cut, size_t limit,
                const TableStyle *style, size_t *row_count);
