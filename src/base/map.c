#include "base/map.h"

static MapSlot *probe(const Map *map, uint64_t key)
{
    uint64_t hash = (key ^ key >> 32) * 0x9e3779b97f4a7c15U;
    size_t mask = map->capacity - 1;
    size_t at = (hash >> 32) & mask;
    while (map->slots[at].used && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static void grow(Map *map)
{
    Map bigger = {.count = map->count, .capacity = MAX(16, map->capacity * 2)};
    // A fresh page from calloc would fault twice: when a probe reads it, and when it is written.
    bigger.slots = xresize(NULL, bigger.capacity, sizeof *bigger.slots);
    memset(bigger.slots, 0, bigger.capacity * sizeof *bigger.slots);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].used)
            *probe(&bigger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = bigger;
}

uint64_t *map_find(const Map *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    MapSlot *slot = probe(map, key);
    return slot->used ? &slot->value : NULL;
}

uint64_t *map_at(Map *map, uint64_t key)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    MapSlot *slot = probe(map, key);
    if (!slot->used) {
        *slot = (MapSlot){.key = key, .used = true};
        map->count++;
    }
    return &slot->value;
}

void map_deinit(Map *map)
{
    free(map->slots);
    *map = (Map){0};
}
