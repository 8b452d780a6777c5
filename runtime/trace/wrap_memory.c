// The group `memory`. These functions are called so often that only a library of their own has
// them, which is loaded only if they are wanted.
#include "preload.h"

#define ALLOCATION(symbol, call, object, size, outcome) \
    WRAPPER(symbol) \
    { \
        WrappedFunction *real = REAL(symbol); \
        long r = real ? real(ARGUMENTS) : 0; \
        if (is_traced(CALL_##call)) \
            record_call(RECORD_INSTANT, CALL_##call, \
                        (Arguments){object, size, CALL_SITE, outcome}, now(), CALL_STACK); \
        return r; \
    }

#define COPY(symbol, call) \
    WRAPPER(symbol) \
    { \
        if ((size_t)c < LARGE_COPY_BYTES) \
            return REAL(symbol)(ARGUMENTS); \
        TIMED_BODY(symbol, call, a, c, 0, NULL) \
    }

ALLOCATION(malloc, malloc, 0, a, r)
ALLOCATION(calloc, calloc, 0, (uint64_t)a *b, r)
ALLOCATION(realloc, realloc, a, b, r)
ALLOCATION(aligned_alloc, aligned_alloc, 0, b, r)
ALLOCATION(memalign, aligned_alloc, 0, b, r)
ALLOCATION(posix_memalign, posix_memalign, 0, c, (int)r ? error_code(r) : *(long *)a)

WRAPPER(free)
{
    if (a && is_traced(CALL_free))
        record_call(RECORD_INSTANT, CALL_free, (Arguments){a, 0, CALL_SITE, 0}, now(), CALL_STACK);
    WrappedFunction *real = REAL(free);
    return real ? real(ARGUMENTS) : 0;
}

TIMED(mmap, mmap, 0, b, or_errno(r))
TIMED(mmap64, mmap, 0, b, or_errno(r))
TIMED(mremap, mremap, a, c, or_errno(r))
TIMED(munmap, munmap, a, b, int_or_errno(r))

COPY(memcpy, memcpy)
COPY(__memcpy_chk, memcpy)
COPY(memmove, memmove)
COPY(__memmove_chk, memmove)
COPY(memset, memset)
COPY(__memset_chk, memset)
