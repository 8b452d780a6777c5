// A growable run of output bytes. Integers are little-endian. Free one with VEC_FREE.
#pragma once

#include "base/error.h"
#include "base/vec.h"

typedef VEC(uint8_t) Buffer;

void buffer_bytes(Buffer *out, const void *bytes, size_t size);
void buffer_fill(Buffer *out, uint8_t byte, size_t size);
// Pads with zeros.
void buffer_align(Buffer *out, size_t alignment);
void buffer_uint(Buffer *out, uint64_t value, unsigned size);
void buffer_uleb(Buffer *out, uint64_t value);
void buffer_sleb(Buffer *out, int64_t value);
// With its NUL.
void buffer_string(Buffer *out, const char *text);
// Ends the bytes with a NUL, and returns them.
char *buffer_text(Buffer *out);
// Without a NUL.
void buffer_format(Buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);
// Adds all that a file or a pipe still holds. Endless input meets the limit, or a lack of memory.
Error *buffer_read(Buffer *out, int fd, const char *name, size_t limit);

unsigned uleb_size(uint64_t value);

static inline void store_uint(uint8_t *at, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> (8 * i));
}
