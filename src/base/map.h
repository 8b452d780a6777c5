// A hash map between 64-bit numbers. A zeroed one is empty.
#pragma once

#include "base/vec.h"

typedef struct {
    uint64_t key, value;
    bool used;
} MapSlot;

typedef struct {
    MapSlot *slots;  // to visit every entry, walk all `capacity` slots and test `used`
    size_t count, capacity;
} Map;

// The key's value, or NULL.
uint64_t *map_find(const Map *map, uint64_t key);
// The key's value, added as 0 if missing. The pointer lasts until the next insertion.
uint64_t *map_at(Map *map, uint64_t key);
void map_deinit(Map *map);

// The index in `vec` of the item with this key; `map` holds those plus one. If there is none, the
// value is computed, without the map, and pushed.
#define VEC_INTERN(vec, map, key, ...) \
    ({ \
        uint64_t *vec_number = map_at(map, key); \
        if (!*vec_number) { \
            VEC_PUSH(vec, __VA_ARGS__); \
            *vec_number = (vec)->count; \
        } \
        if (!(vec)->items) \
            __builtin_unreachable(); \
        (uint32_t)(*vec_number - 1); \
    })
