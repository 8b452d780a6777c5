// What the matching of functions and of blocks have in common.
#pragma once

#include "base/map.h"

#define MANY_OWNERS UINT64_MAX

// An array of NONE, which the caller frees.
static inline uint32_t *no_partners(size_t count)
{
    uint32_t *partners = xcalloc(count + 1, sizeof *partners);
    return memset(partners, 0xff, count * sizeof *partners);
}

// An index leads from a key to 1 more than its one owner, or to MANY_OWNERS.
static inline void claim(Map *index, uint64_t key, uint32_t owner)
{
    uint64_t *known = map_at(index, key);
    *known = *known && *known != owner + 1 ? MANY_OWNERS : owner + 1;
}

static inline uint32_t sole_owner(const Map *index, uint64_t key)
{
    const uint64_t *known = map_find(index, key);
    return known && *known && *known != MANY_OWNERS ? (uint32_t)*known - 1 : NONE;
}
