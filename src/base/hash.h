// The content hash that ties profiles and tuned files to their originals. Files store it, so the
// function (XXH3, 128 bits, canonical byte order) never changes.
#pragma once

#include "base/memory.h"

typedef struct {
    uint8_t bytes[16];
} Hash;

Hash hash_bytes(const void *bytes, size_t size);

// These stand for their bytes in a Map.
static inline uint64_t key_of_bytes(const void *bytes, size_t size)
{
    uint64_t key = 0;
    memcpy(&key, hash_bytes(bytes, size).bytes, sizeof key);
    return key;
}

static inline uint64_t key_of_text(const char *text)
{
    return key_of_bytes(text, strlen(text));
}

static inline bool hash_equal(Hash a, Hash b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}
