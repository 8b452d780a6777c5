// A vector as a binary heap, whose first item comes before all others.
#pragma once

#include "base/vec.h"

// Fills the hole at `hole` with `item`, moving others up or down. `comes_before` takes two items,
// and `put` stores one, given `context` and its new index.
#define HEAP_SETTLE(heap, hole, item, comes_before, put, context) \
    do { \
        size_t heap_at = (hole); \
        __auto_type moved = (item); \
        for (; heap_at > 0 && comes_before(moved, (heap)->items[(heap_at - 1) / 2]); \
             heap_at = (heap_at - 1) / 2) \
            put(context, heap_at, (heap)->items[(heap_at - 1) / 2]); \
        for (size_t child; (child = 2 * heap_at + 1) < (heap)->count; heap_at = child) { \
            __auto_type pair = &(heap)->items[child]; \
            child += child + 1 < (heap)->count && comes_before(pair[1], pair[0]); \
            if (!comes_before((heap)->items[child], moved)) \
                break; \
            put(context, heap_at, (heap)->items[child]); \
        } \
        put(context, heap_at, moved); \
    } while (0)

#define HEAP_STORE(heap, at, item) ((heap)->items[at] = (item))
#define HEAP_REPLACE_FIRST(heap, item, comes_before) \
    HEAP_SETTLE(heap, 0, item, comes_before, HEAP_STORE, heap)
#define HEAP_PUSH(heap, item, comes_before) \
    do { \
        VEC_PUSH(heap, item); \
        HEAP_SETTLE(heap, (heap)->count - 1, VEC_LAST(heap), comes_before, HEAP_STORE, heap); \
    } while (0)
