// The lines at the left of a tree's rows, which show what hangs from what.
#pragma once

#include "report/cost_rows.h"

typedef struct {
    const CostRows *rows;
    // The tree is too deep to indent every level, so an only child goes straight below its parent.
    bool is_compact;
    bool *is_last;   // by row, among its siblings
    U32Vec columns;  // the rows that the current one is indented under, and itself
} Guides;

Guides guides_of(const CostRows *rows);
// Call it for each row in turn.
void write_guide(Buffer *out, Guides *guides, uint32_t row);
void guides_deinit(Guides *guides);
