// The optimizer's passes, each with a switch, and the level that turns it on.
#pragma once

#include <stdbool.h>

enum {
    ON_REQUEST = 4
};  // above every level

#define PASSES(X) \
    X(ORDER_BLOCKS, "order-blocks", 1, "order blocks so that hot paths fall through") \
    X(SPLIT_COLD, "split-cold", 1, "move blocks that never ran away from the hot code") \
    X(ORDER_FUNCTIONS, "order-functions", 1, "place functions next to their callers") \
    X(ALIGN, "align", 1, "align hot loops and functions") \
    X(FOLD_JUMPS, "fold-jumps", 1, "fold jumps to jumps, and make conditional tail calls") \
    X(BRANCH_BOUNDARIES, "branch-boundaries", 1, \
      "keep branches off 32-byte boundaries, if the CPU minds") \
    X(BYPASS_PLT, "bypass-plt", 2, "call through the GOT, not through linker stubs") \
    X(PROMOTE_CALLS, "promote-calls", 2, \
      "test for an indirect call's common targets, and call them directly") \
    X(SKIP_ENTRY_JUMPS, "skip-entry-jumps", 2, \
      "make no copy that saves fewer jumps than it takes to get there") \
    X(INLINE, "inline", 2, "inline small and hot callees") \
    X(PREFETCH, "prefetch", 2, "fetch the next cell of a free list ahead of its use") \
    X(SPARE_PAGES, "spare-pages", 2, "choose what to copy so that less code is in memory") \
    X(LEAVE_COLD, "leave-cold", ON_REQUEST, \
      "do not copy the blocks that are least likely ever to run") \
    X(MOVE_VTABLES, "move-vtables", 2, "point vtables and lists of constructors at the copies") \
    X(HUGE_PAGES, "huge-pages", 2, "put large hot code on 2 MB pages") \
    X(MOVE_POINTERS, "move-pointers", 3, "point function pointers at the copies")

typedef enum {
#define X(name, key, level, text) PASS_##name,
    PASSES(X)
#undef X
    PASS_COUNT
} Pass;

typedef struct {
    bool on[PASS_COUNT];
} PassSwitches;

// `level` is 1, 2 or 3.
PassSwitches passes_at_level(int level);
const char *pass_key(Pass pass);
// PASS_COUNT if there is none of that name.
Pass pass_by_key(const char *key);
