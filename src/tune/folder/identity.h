// Knowing a file again. Hashing a compiler before each run would eat into the gain, so a file
// whose inode has not been touched is taken to be the same.
#pragma once

#include "base/error.h"
#include "base/hash.h"

typedef struct {
    uint64_t size, inode, modified, changed;  // times in nanoseconds
} Stamp;

typedef struct {
    Hash hash;
    Stamp stamp;
} Identity;

Error *identity_read(const char *path, Identity *identity);
bool identity_matches(const Identity *identity, const char *path);
