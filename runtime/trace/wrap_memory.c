// The group `memory`. These functions are called so often that only a library of their own has
// them, which is loaded only if they are wanted.
#include "preload.h"

// The caller of the outermost function that is only passing an allocation on, or 0.
static _Thread_local uint64_t asker __attribute__((tls_model("initial-exec")));

static inline uint64_t take_asker(void)
{
    uint64_t site = asker;
    asker = 0;
    return site;
}

static void record_allocation(LibraryCall call, Arguments arguments, uint64_t site, uint64_t stack)
{
    uint64_t time = now();
    arguments.site = place_of(site ? site : *(const uint64_t *)stack);
    Record *record = begin_with_words(RECORD_INSTANT, call, arguments, site ? 0 : ALLOCATION_WORDS);
    if (!record)
        return;
    if (!site) {
        words_of(record)[0] = *(const uint64_t *)stack;
        copy_stack(stack, words_of(record) + 1, ALLOCATION_WORDS - 1);
    }
    record_commit(record, time, stack);
}

#define ALLOCATION(symbol, call, object, size, outcome) \
    WRAPPER(symbol) \
    { \
        uint64_t site = take_asker(); \
        WrappedFunction *real = REAL(symbol); \
        long r = real ? real(ARGUMENTS) : 0; \
        if (is_traced(CALL_##call)) \
            record_allocation(CALL_##call, (Arguments){object, size, 0, outcome}, site, \
                              CALL_STACK); \
        return r; \
    }

typedef struct {
    const void *module;
    WrappedFunction *function;
} LocalReal;

// `own` is the wrapper. What has the function stays loaded from then on.
static WrappedFunction *find_in(const char *path, const char *name, WrappedFunction *own)
{
    void *library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *function = library ? dlsym(library, name) : NULL;
    Dl_info info;
    if (function && dladdr(function, &info))
        dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    if (library)
        dlclose(library);
    return function == (void *)own ? NULL : (WrappedFunction *)function;
}

// The C++ library may be loaded for one plug-in alone, which would then have found it there.
static WrappedFunction *find_local(LocalReal *last, const char *name, uint64_t caller,
                                   WrappedFunction *own)
{
    const void *module = module_at(caller);
    if (last->function && module && last->module == module)
        return last->function;
    uint64_t outer = take_asker();
    int saved = errno;
    Dl_info info = {0};
    dladdr((void *)caller, &info);
    const char *const paths[] = {info.dli_fname, "libstdc++.so.6", "libc++.so.1"};
    *last = (LocalReal){module, NULL};
    for (size_t i = 0; !last->function && i < sizeof paths / sizeof *paths; i++)
        last->function = find_in(paths[i], name, own);
    errno = saved;
    asker = outer;
    return last->function;
}

#define PASSES_ON(symbol) \
    WRAPPER(symbol) \
    { \
        static _Thread_local LocalReal local __attribute__((tls_model("initial-exec"))); \
        uint64_t caller = asker ? asker : (uint64_t)__builtin_return_address(0); \
        WrappedFunction *real = local.function ? NULL : REAL(symbol); \
        real = real ? real : find_local(&local, #symbol, caller, wrap_##symbol); \
        asker = caller; \
        long r = real(ARGUMENTS); \
        asker = 0; \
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

// The forms of operator new: for arrays, with an alignment, and without exceptions.
PASSES_ON(_Znwm)
PASSES_ON(_Znam)
PASSES_ON(_ZnwmRKSt9nothrow_t)
PASSES_ON(_ZnamRKSt9nothrow_t)
PASSES_ON(_ZnwmSt11align_val_t)
PASSES_ON(_ZnamSt11align_val_t)
PASSES_ON(_ZnwmSt11align_val_tRKSt9nothrow_t)
PASSES_ON(_ZnamSt11align_val_tRKSt9nothrow_t)
PASSES_ON(strdup)
PASSES_ON(strndup)
PASSES_ON(reallocarray)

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
