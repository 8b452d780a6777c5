// Stacks as paths of items, merged into a tree. Nothing here recurses, so any depth will do.
#pragma once

#include "report/items.h"
#include "report/selection.h"

typedef struct {
    uint32_t item;  // NONE at the root
    uint32_t parent, depth;
    uint32_t first_child, next_sibling;  // the costliest first; NONE at the end
    Cost self;                           // samples in the item's own code
    Cost ending;  // samples whose path ends here: those, and any in hidden code that it called
    Cost total;
} CallNode;

typedef struct {
    VEC(CallNode) nodes;   // 0 is the root, of depth 0; each comes after its parent
    U32Vec node_of_stack;  // for the selection's stacks, unless threads or processes are the roots
} CallTree;

// A zeroed one keeps every stack whole.
typedef struct {
    const bool *is_focus;  // by routine: keep only stacks with one of these, from the outermost on
    bool above_focus;      // or else up to the innermost
    bool flatten;          // an item that follows itself counts once
} TreeShape;

// Top-down: the children of a node are what it called.
void call_tree_build(const Selection *selection, const Items *items, const TreeShape *shape,
                     CallTree *tree);

// Where a tree is cut off. Zero sets no limit.
typedef struct {
    uint32_t depth;
    uint64_t least_weight;
} TreeLimit;

// Bottom-up: the roots are where paths end, and the children of a node are its callers. Whole, it
// is as large as all stacks written out, so only what lies within `limit` is built.
void call_tree_invert(const CallTree *tree, size_t item_count, TreeLimit limit, CallTree *inverted);
void call_tree_deinit(CallTree *tree);

// The node after `at` in preorder, passing over its children unless `descend`; NONE at the end.
uint32_t call_tree_next(const CallTree *tree, uint32_t at, bool descend);

// For builders: appends a node, and when all have their totals, links them.
uint32_t call_tree_add(CallTree *tree, uint32_t parent, uint32_t item);
void call_tree_link(CallTree *tree);
