// The preloaded library stands between the program and the C library.
//
// Every function that it wraps takes at most six integers or pointers, and those travel in the
// same registers whatever their types. So one shape of wrapper serves for all, variadic ones too.
// A wrapper leaves errno as the real function did: the recorder makes only raw system calls.
#pragma once

#include "recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>

// A program of another C library, such as musl, would not start if these were required. There the
// wrappers only pass their calls on.
#pragma weak dlvsym
#pragma weak on_exit
#pragma weak _dl_find_object

typedef long WrappedFunction(long a, long b, long c, long d, long e, long f);

typedef struct {
    _Alignas(32) WrappedFunction *function;
    const char *name;
    const char *version;  // or NULL
} Real;

#pragma GCC visibility push(hidden)

extern Link preload_link;
// By the low bits of a page's number: that number, above the index of its module or 0.
extern uint64_t page_cache[];
// To add to an address in such a module, to make it a place.
extern uint64_t place_offsets[];

// NULL while the dynamic linker, in looking up one function, calls another.
WrappedFunction *look_up(Real *real);
// NULL if there is none.
Session *start_preload(void);
// Neither allocates nor takes a lock. NULL also if the C library is too old for that.
const struct link_map *module_at(uint64_t address);
uint64_t find_place(uint64_t address);
// For a word that is seldom an address. It leaves the cache alone.
uint64_t place_if_code(uint64_t word);
// Like begin_with_words, and fills in the site from the return address at `stack`.
Record *begin_at_own_site(uint32_t kind, LibraryCall call, Arguments arguments, uint64_t stack);
// These two take text that may be NULL. `thread` is NULL if the record is to be dropped.
void record_text(ThreadSlot *thread, uint32_t kind, LibraryCall call, Arguments arguments,
                 const char *text, uint64_t stack);
void record_now(LibraryCall call, Arguments arguments, const char *text);
void start_process_events(void);
// The child of a vfork has its parent's thread control block, so this asks the kernel.
ThreadSlot *true_thread(void);

#pragma GCC visibility pop

enum {
    PAGE_CACHE_SLOTS = 2048,
    PAGE_SHIFT = 12,
    MAX_LOADED_MODULES = 1 << PAGE_SHIFT,
};

static inline WrappedFunction *real_function(Real *real)
{
    WrappedFunction *function = __atomic_load_n(&real->function, __ATOMIC_RELAXED);
    return function ? function : look_up(real);
}

static inline bool is_traced(LibraryCall call)
{
    const Session *session = preload_link.session ? preload_link.session : start_preload();
    return session && session->is_enabled[call] && !(session_detour(session) & DETOUR_SILENT);
}

// The address as a module and an address in its file, if it lies in one.
static inline uint64_t place_of(uint64_t address)
{
    uint64_t entry =
        __atomic_load_n(&page_cache[(address >> PAGE_SHIFT) % PAGE_CACHE_SLOTS], __ATOMIC_ACQUIRE);
    if ((entry ^ address) >> PAGE_SHIFT)
        return find_place(address);
    return address + place_offsets[entry % MAX_LOADED_MODULES];
}

// Returns the record, with room for so many words after its arguments; or NULL.
static inline Record *begin_with_words(uint32_t kind, LibraryCall call, Arguments arguments,
                                       uint32_t words)
{
    uint32_t size = CALL_RECORD_BYTES + words * (uint32_t)sizeof(uint64_t);
    Record *record = record_begin(preload_link.session, own_thread(&preload_link),
                                  library_what(kind, call, size), size);
    if (record)
        *(Arguments *)(record + 1) = arguments;
    return record;
}

static inline void record_call(uint32_t kind, LibraryCall call, Arguments arguments, uint64_t time,
                               uint64_t stack)
{
    Record *record = begin_with_words(kind, call, arguments, 0);
    if (record)
        record_commit(record, time, stack);
}

static inline uint64_t now(void)
{
    return read_clock(preload_link.session);
}

// Not before what came first has happened: another thread's event may have led to this one.
static inline uint64_t now_in_order(void)
{
    __asm__ volatile("lfence" ::: "memory");
    return now();
}

// Results, by how the function reports a failure.
static inline int64_t or_errno(long result)
{
    return result == -1 ? -errno : result;
}

static inline int64_t int_or_errno(long result)
{
    return or_errno((int)result);
}

static inline int64_t error_code(long result)
{
    return -(int64_t)(int)result;
}

// A path that the kernel has not read may be any pointer.
static inline const char *if_readable(long path, int64_t result)
{
    return result == -EFAULT || result == -EINVAL || result == -ENOSYS || result == -EPERM
               ? NULL
               : (const char *)path;
}

#define PARAMETERS long a, long b, long c, long d, long e, long f
#define ARGUMENTS a, b, c, d, e, f
#define CALL_SITE place_of((uint64_t)__builtin_return_address(0))
// Where the return address is, as in a function's probe.
#define CALL_STACK ((uint64_t)__builtin_dwarf_cfa() - sizeof(void *))

// All are looked up as the library starts, since that is not safe in a signal handler.
#define DECLARE_REAL(symbol, version) \
    __attribute__((section("reals"), used)) static Real real_##symbol = {NULL, #symbol, version}
#define REAL(symbol) real_function(&real_##symbol)

// Begins the definition of a wrapper.
#define VERSIONED_WRAPPER(symbol, version) \
    DECLARE_REAL(symbol, version); \
    __attribute__((visibility("default"))) long wrap_##symbol(PARAMETERS) __asm__(#symbol); \
    long wrap_##symbol(PARAMETERS)
#define WRAPPER(symbol) VERSIONED_WRAPPER(symbol, NULL)

// The body of a wrapper for a call that takes time. `object` and `detail` are worked out from a to
// f before the call; `outcome` from those and the returned `r`; and `text` from `result` too.
#define TIMED_BODY(symbol, call, object, detail, outcome, text) \
    { \
        if (!is_traced(CALL_##call)) \
            return REAL(symbol)(ARGUMENTS); \
        record_call(RECORD_CALL, CALL_##call, (Arguments){object, detail, CALL_SITE, 0}, now(), \
                    CALL_STACK); \
        long r = REAL(symbol)(ARGUMENTS); \
        int64_t result = outcome; \
        record_text(own_thread(&preload_link), RECORD_RETURN, CALL_##call, \
                    (Arguments){0, 0, 0, result}, text, CALL_STACK); \
        return r; \
    }

#define TIMED(symbol, call, object, detail, outcome) \
    WRAPPER(symbol) TIMED_BODY(symbol, call, object, detail, outcome, NULL)
#define TIMED_WITH_PATH(symbol, call, path, outcome) \
    WRAPPER(symbol) TIMED_BODY(symbol, call, 0, 0, outcome, if_readable(path, result))

// For a call that lets another thread go on, whose events must come later.
#define RELEASE_BODY(symbol, call, object, outcome) \
    { \
        if (!is_traced(CALL_##call)) \
            return REAL(symbol)(ARGUMENTS); \
        uint64_t time = now(); \
        long r = REAL(symbol)(ARGUMENTS); \
        record_call(RECORD_INSTANT, CALL_##call, (Arguments){object, 0, CALL_SITE, outcome}, time, \
                    CALL_STACK); \
        return r; \
    }
#define RELEASE(symbol, call, object, outcome) \
    WRAPPER(symbol) RELEASE_BODY(symbol, call, object, outcome)
