// Heap allocation that cannot fail, and the small macros that every layer uses.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// Three-way comparison for qsort callbacks.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
// Defines such a callback from terms that compare `a` with `b`. The first that is not 0 decides.
#define ORDER(name, type, ...) \
    int name(const void *left, const void *right) \
    { \
        const __typeof__(type) *a = left, *b = right; \
        const int terms[] = {__VA_ARGS__}; \
        size_t at = 0; \
        while (at + 1 < COUNT_OF(terms) && !terms[at]) \
            at++; \
        return terms[at]; \
    }
#define RISING(member) COMPARE(a->member, b->member)
#define FALLING(member) COMPARE(b->member, a->member)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

// "No such element", for 32-bit indexes.
#define NONE UINT32_MAX

// These abort when memory runs out. Sizes that come from input are bounded before they get here.
__attribute__((returns_nonnull)) void *xcalloc(size_t count, size_t size);
// For a table of a few megabytes that is read at random, where TLB misses would dominate.
__attribute__((returns_nonnull)) void *xcalloc_huge(size_t size);
__attribute__((returns_nonnull)) void *xresize(void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) char *xstrdup(const char *text);
__attribute__((returns_nonnull)) char *xformat(const char *format, ...) PRINTF_LIKE(1, 2);
__attribute__((returns_nonnull)) char *xvformat(const char *format, va_list args) PRINTF_LIKE(1, 0);

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// `alignment` is a power of two.
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline bool fits_int8(int64_t value)
{
    return value >= INT8_MIN && value <= INT8_MAX;
}

static inline bool fits_int32(int64_t value)
{
    return value >= INT32_MIN && value <= INT32_MAX;
}

// Whether [offset, offset + size) lies within [0, limit), without overflow.
static inline bool range_fits(uint64_t offset, uint64_t size, uint64_t limit)
{
    return offset <= limit && size <= limit - offset;
}

// For bytes that are out of the cache, whose misses would otherwise be met one at a time.
static inline void prefetch_bytes(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch(bytes + at);
}
