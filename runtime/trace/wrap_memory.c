// The group `memory`. These functions are called so often that only a library of their own has
// them, which is loaded only if they are wanted.
#include "preload.h"

#include <string.h>

// To wrap operator new would change which one a plug-in gets.
__attribute__((weak, visibility("default"))) void operator_new(void) __asm__("_Znwm");

static void record_allocation(LibraryCall call, Arguments arguments, uint64_t stack)
{
    uint64_t time = now();
    Record *record = begin_at_own_site(RECORD_INSTANT, call, arguments, stack);
    if (record)
        record_commit(record, time, stack);
}

#define ALLOCATION(symbol, call, object, size, outcome) \
    WRAPPER(symbol) \
    { \
        WrappedFunction *real = REAL(symbol); \
        long r = real ? real(ARGUMENTS) : 0; \
        if (is_traced(CALL_##call)) \
            record_allocation(CALL_##call, (Arguments){object, size, 0, outcome}, CALL_STACK); \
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
ALLOCATION(valloc, aligned_alloc, 0, a, r)
ALLOCATION(pvalloc, aligned_alloc, 0, a, r)
ALLOCATION(posix_memalign, posix_memalign, 0, c, (int)r ? error_code(r) : *(long *)a)

static bool is_in_cxx(const struct link_map *module)
{
    const char *strings = NULL;
    for (const Elf64_Dyn *tag = module->l_ld; tag && tag->d_tag; tag++)
        strings = tag->d_tag == DT_STRTAB ? (const char *)tag->d_un.d_ptr : strings;
    bool is_relocated = (uint64_t)strings >= module->l_addr;
    for (const Elf64_Dyn *tag = module->l_ld; strings && is_relocated && tag->d_tag; tag++)
        if (tag->d_tag == DT_NEEDED && strstr(strings + tag->d_un.d_val, "c++.so"))
            return true;
    return false;
}

__attribute__((constructor)) static void look_for_unseen_new(void)
{
    const struct link_map *allocator = module_at((uint64_t)REAL(malloc));
    if (!allocator || allocator != module_at((uint64_t)operator_new) || !is_traced(CALL_malloc))
        return;
    const struct link_map *module = allocator;
    while (module->l_prev)
        module = module->l_prev;
    for (; module; module = module->l_next)
        preload_link.session->has_unseen_new |= module != allocator && is_in_cxx(module);
}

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
