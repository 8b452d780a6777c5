// The checked reader that input bytes pass through. A read past the end gives zero and sets
// `failed`, which stays set, so a parser reads a whole record and tests once.
#pragma once

#include "base/memory.h"

typedef struct {
    const uint8_t *data;
    size_t size, at;
    uint64_t base;  // the address of data[0], for pointers relative to themselves
    bool failed;
} Cursor;

static inline Cursor cursor_over(const void *data, size_t size, uint64_t base)
{
    return (Cursor){.data = data, .size = size, .base = base};
}

static inline size_t cursor_left(const Cursor *in)
{
    return in->size - in->at;
}

static inline uint64_t cursor_address(const Cursor *in)
{
    return in->base + in->at;
}

static inline void cursor_fail(Cursor *in)
{
    in->failed = true;
    in->at = in->size;
}

// The next `size` bytes, or NULL.
static inline const uint8_t *cursor_take(Cursor *in, uint64_t size)
{
    if (size > cursor_left(in)) {
        cursor_fail(in);
        return NULL;
    }
    in->at += size;
    return in->data ? in->data + in->at - size : NULL;
}

// The next `size` bytes as a cursor of their own.
Cursor cursor_slice(Cursor *in, uint64_t size);
void cursor_seek(Cursor *in, uint64_t offset);

// Little-endian integers of 1 to 8 bytes.
static inline uint64_t cursor_uint(Cursor *in, unsigned size)
{
    const uint8_t *bytes = cursor_take(in, size);
    uint64_t value = 0;
    if (bytes && size == 4)
        memcpy(&value, bytes, 4);
    else
        for (unsigned i = 0; bytes && i < size; i++)
            value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

int64_t cursor_int(Cursor *in, unsigned size);
uint64_t cursor_long_uleb(Cursor *in);

static inline uint64_t cursor_uleb(Cursor *in)
{
    return cursor_left(in) && in->data[in->at] < 0x80 ? in->data[in->at++] : cursor_long_uleb(in);
}

int64_t cursor_sleb(Cursor *in);
// A NUL-terminated string; "" on failure.
const char *cursor_string(Cursor *in);
