#include "base/sort.h"

#include <assert.h>

enum {
    DIGIT_BITS = 10,
    DIGITS = 1 << DIGIT_BITS,
    MAX_INSERTED = 64,
};

typedef struct {
    char *items;
    size_t count, item_size;
} Array;

static char *item_at(const Array *array, size_t index)
{
    return array->items + index * array->item_size;
}

static uint64_t key_at(const Array *array, size_t index)
{
    return *(const uint64_t *)item_at(array, index);
}

static void sort_by_digit(const uint64_t *keys, size_t count, unsigned shift, const uint32_t *from,
                          uint32_t *to)
{
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(keys[i] >> shift) % DIGITS + 1]++;
    for (size_t digit = 0; digit < DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < count; i++)
        to[starts[(keys[from[i]] >> shift) % DIGITS]++] = from[i];
}

// Puts item `order[i]` at `i`, one cycle at a time.
static void permute(const Array *array, uint32_t *order)
{
    char *held = xcalloc(1, array->item_size);
    for (uint32_t first = 0; first < array->count; first++) {
        if (order[first] == first)
            continue;
        memcpy(held, item_at(array, first), array->item_size);
        for (uint32_t to = first; order[to] != to;) {
            uint32_t from = order[to];
            memcpy(item_at(array, to), from == first ? held : item_at(array, from),
                   array->item_size);
            order[to] = to;
            to = from;
        }
    }
    free(held);
}

static void radix_sort(const Array *array)
{
    size_t count = array->count;
    uint64_t *keys = xcalloc(count, sizeof *keys);
    uint32_t *both = xcalloc(count, 2 * sizeof *both);
    uint64_t differing = 0;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = key_at(array, i);
        differing |= keys[i] ^ keys[0];
        both[i] = i;
    }
    size_t half = 0;
    for (unsigned shift = 0; shift < 64 && differing >> shift; shift += DIGIT_BITS) {
        sort_by_digit(keys, count, shift, both + half, both + count - half);
        half = count - half;
    }
    permute(array, both + half);
    free(both);
    free(keys);
}

// Both the first `count` items and the rest are in order.
static void merge(const Array *array, size_t count)
{
    size_t size = array->item_size;
    size_t rest_count = array->count - count;
    Array rest = {xcalloc(rest_count, size), rest_count, size};
    memcpy(rest.items, item_at(array, count), rest_count * size);
    for (; rest.count > 0; rest.count--) {
        uint64_t key = key_at(&rest, rest.count - 1);
        size_t at = key == UINT64_MAX ? count : lower_bound(array->items, count, size, key + 1);
        memmove(item_at(array, at + rest.count), item_at(array, at), (count - at) * size);
        memcpy(item_at(array, at + rest.count - 1), item_at(&rest, rest.count - 1), size);
        count = at;
    }
    free(rest.items);
}

static void insertion_sort(const Array *array)
{
    uint32_t order[MAX_INSERTED];
    for (uint32_t i = 0; i < array->count; i++) {
        size_t at = i;
        for (; at > 0 && key_at(array, order[at - 1]) > key_at(array, i); at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    permute(array, order);
}

void sort_by_key(void *items, size_t count, size_t item_size)
{
    assert(count < NONE);
    Array array = {items, count, item_size};
    size_t sorted = 1;
    while (sorted < count && key_at(&array, sorted - 1) <= key_at(&array, sorted))
        sorted++;
    if (sorted >= count)
        return;
    // Often a few items have been added to many that were in order.
    size_t kept = sorted > count / 2 ? sorted : 0;
    Array rest = {item_at(&array, kept), count - kept, item_size};
    (rest.count <= MAX_INSERTED ? insertion_sort : radix_sort)(&rest);
    if (kept)
        merge(&array, kept);
}
