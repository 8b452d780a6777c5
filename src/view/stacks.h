// A recording's samples summed by stack, thread, state and slice of time, which is all that the
// page's filters need; and made coarser until they fit in a page.
#pragma once

#include "report/selection.h"

// In place of a frame, for callers that were left out.
#define CUT_FRAME (NONE - 1)

typedef struct {
    uint64_t key;  // for sorting
    uint32_t stack, thread, slice, state;
    Cost cost;
} StackCell;

typedef struct {
    VEC(StackNode) nodes;  // in preorder
    VEC(StackCell) cells;  // by stack
    uint32_t slice_count;
    Cost cut;  // of the stacks that have a CUT_FRAME; each still ends with its own frame
} PageStacks;

PageStacks page_stacks_of(const Selection *selection);
void page_stacks_deinit(PageStacks *stacks);
