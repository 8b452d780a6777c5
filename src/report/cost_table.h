// A report's rows as a table, for people and for JSON.
#pragma once

#include "report/tree_guides.h"
#include "text/table.h"

typedef struct {
    bool is_tree;
    bool is_nested;   // indent each row by its depth
    bool has_calls;   // from a profile
    bool is_partial;  // the costs are of only some of those calls
    bool joins_namesakes;
    bool has_full_names;
    const StringVec *folders;  // where else sources may be
    const Outlet *json;        // as in a Table
    StringVec *warnings;       // about those
} TableStyle;

Table cost_table(const Breakdown *breakdown, const CostRows *rows, const TableStyle *style);

// The columns that say where a row is in a tree or a nest of loops.
void put_nesting(Table *table, const CostRow *row, const Guides *guides, const TableStyle *style);
// The columns that say what an item is. `guide` goes before its label in a tree, and is else NULL.
void put_item(Table *table, const Items *items, const Item *item, const Buffer *guide,
              const TableStyle *style);
// The samples, their event and what was lost.
void add_selection_figures(Table *table, const Selection *selection);
// The same in words, as one line.
void write_selection(Buffer *out, const char *path, const Selection *selection);
