// What the seeded property tests share.
#pragma once

#include "base/memory.h"
#include "base/random.h"

#include <setjmp.h>

#include <cmocka.h>

// Numbers of every length are equally likely, and those next to a power of two are common.
static inline uint64_t random_number(Random *random)
{
    unsigned bits = (unsigned)random_below(random, 64);
    if (random_below(random, 4) == 0)
        return ((uint64_t)1 << bits) + random_below(random, 3) - 1;
    return random_next(random) >> bits;
}

static inline int64_t random_signed(Random *random)
{
    uint64_t number = random_number(random);
    return (int64_t)(random_below(random, 2) ? number : -number);
}

static inline void random_bytes(Random *random, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)random_next(random);
}
