// A growable array. A zeroed one is empty. The macros evaluate `vec` more than once.
#pragma once

#include "base/memory.h"

#define VEC(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }

__attribute__((returns_nonnull)) void *vec_grow(void *items, size_t *capacity, size_t needed,
                                                size_t item_size);

#define VEC_ITEM_SIZE(vec) sizeof(__typeof__(*(vec)->items))

#define VEC_RESERVE(vec, needed) \
    ((vec)->items && (needed) <= (vec)->capacity \
         ? (void)0 \
         : (void)((vec)->items = \
                      vec_grow((vec)->items, &(vec)->capacity, (needed), VEC_ITEM_SIZE(vec))))

// The value is computed before the array moves, so it may read from the same vector.
#define VEC_PUSH(vec, ...) \
    do { \
        __typeof__(*(vec)->items) vec_pushed = __VA_ARGS__; \
        VEC_RESERVE(vec, (vec)->count + 1); \
        (vec)->items[(vec)->count++] = vec_pushed; \
    } while (0)

#define VEC_APPEND(vec, from, how_many) \
    do { \
        size_t vec_added = (how_many); \
        VEC_RESERVE(vec, (vec)->count + vec_added); \
        if (vec_added) \
            memcpy((vec)->items + (vec)->count, (from), VEC_ITEM_SIZE(vec) * vec_added); \
        (vec)->count += vec_added; \
    } while (0)

// Makes the vector `how_many` items long, all of them zero.
#define VEC_ZEROED(vec, how_many) \
    do { \
        size_t vec_length = (how_many); \
        VEC_RESERVE(vec, vec_length); \
        memset((vec)->items, 0, VEC_ITEM_SIZE(vec) * vec_length); \
        (vec)->count = vec_length; \
    } while (0)

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
#define VEC_POP(vec) ((vec)->items[--(vec)->count])

// Declares `item` as a pointer to each element. The body must not grow the vector.
#define VEC_EACH(item, vec) \
    for (__typeof__(*(vec)->items) *(item) = (vec)->items; \
         (item) && (item) < (vec)->items + (vec)->count; (item)++)

#define VEC_SORT(vec, compare) \
    ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, VEC_ITEM_SIZE(vec), compare) : (void)0)

// Reverses the items from index `first` to the end.
#define VEC_REVERSE_FROM(vec, first) \
    do { \
        for (size_t vec_low = (first), vec_end = (vec)->count; vec_low + 1 < vec_end; vec_low++) { \
            __auto_type vec_item = (vec)->items[--vec_end]; \
            (vec)->items[vec_end] = (vec)->items[vec_low]; \
            (vec)->items[vec_low] = vec_item; \
        } \
    } while (0)

#define VEC_FREE(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

typedef VEC(uint32_t) U32Vec;
typedef VEC(uint64_t) U64Vec;
typedef VEC(char *) StringVec;  // owns its strings

void string_vec_free(StringVec *strings);
bool strings_contain(const StringVec *strings, const char *text);
// Adds a copy of `text` unless it is there already.
void strings_add(StringVec *strings, const char *text);
// Adds copies of `count` texts, or of those before a NULL.
void strings_append(StringVec *strings, char *const *texts, size_t count);
// Adds the words that commas or blanks part.
void split_words(const char *text, StringVec *words);

// Sorts and drops repeats.
void u64_vec_sort_unique(U64Vec *values);

// Orders by a leading uint64_t: plain numbers, or structs whose first member is their key.
int compare_by_key(const void *a, const void *b);

// In items sorted by a leading uint64_t, the index of the first whose key is at least `key`.
size_t lower_bound(const void *items, size_t count, size_t item_size, uint64_t key);

#define VEC_LOWER_BOUND(vec, key) lower_bound((vec)->items, (vec)->count, VEC_ITEM_SIZE(vec), key)
