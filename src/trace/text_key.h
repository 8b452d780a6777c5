#pragma once

#include "base/hash.h"

// Stands for the text in a Map.
static inline uint64_t key_of_text(const char *text)
{
    uint64_t key = 0;
    memcpy(&key, hash_bytes(text, strlen(text)).bytes, sizeof key);
    return key;
}
