/* Your own events in a trace: marks, intervals and counters.
 *
 *     hone_trace_begin("load");
 *     hone_trace_counter("queue", length);
 *     hone_trace_end("load");
 *
 * There is no library to link. Outside `hone trace` each call tests one pointer. A name is copied,
 * up to 511 bytes. The calls are safe in signal handlers and leave errno alone. They do nothing in
 * a static program, or where HONE_TRACE_DISABLE is defined.
 */
#ifndef HONE_TRACE_H
#define HONE_TRACE_H

#include <stdint.h>

#ifdef HONE_TRACE_DISABLE

static __inline__ void hone_trace_send_(int action, const char *name, int64_t value)
{
    (void)action, (void)name, (void)value;
}

#else

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void (*hone_trace_hook_)(int action, const char *name, int64_t value);

/* Weak, since an old C library keeps it in libdl, which the tracer brings along. */
static void *hone_trace_dlsym_(void *handle, const char *name) __attribute__((weakref("dlsym")));

/* A weak reference to the hook itself would be simpler, but linkers settle those in executables. */
__attribute__((constructor(101))) static void hone_trace_start_(void)
{
    const char *preloaded = getenv("LD_PRELOAD");
    if (preloaded && strstr(preloaded, "libhone-trace") && hone_trace_dlsym_) {
        void *hook = hone_trace_dlsym_(NULL, "hone_trace_hook_1");
        memcpy(&hone_trace_hook_, &hook, sizeof hook);
    }
}

__attribute__((always_inline)) static __inline__ void hone_trace_send_(int action, const char *name,
                                                                       int64_t value)
{
    if (__builtin_expect(hone_trace_hook_ != NULL, 0)) {
        hone_trace_hook_(action, name, value);
        __asm__ __volatile__(""); /* no tail call, which would hide the call site */
    }
}

#endif

#define HONE_TRACE_FUNCTION_ __attribute__((always_inline)) static __inline__ void

/* A moment. */
HONE_TRACE_FUNCTION_ hone_trace_mark(const char *name)
{
    hone_trace_send_(0, name, 0);
}

/* An interval ends at the next hone_trace_end of its name in its thread. Intervals may overlap. */
HONE_TRACE_FUNCTION_ hone_trace_begin(const char *name)
{
    hone_trace_send_(1, name, 0);
}

HONE_TRACE_FUNCTION_ hone_trace_end(const char *name)
{
    hone_trace_send_(2, name, 0);
}

/* A value that changes over time. */
HONE_TRACE_FUNCTION_ hone_trace_counter(const char *name, int64_t value)
{
    hone_trace_send_(3, name, value);
}

/* These two act on every thread and process of the trace. They do not nest. */
HONE_TRACE_FUNCTION_ hone_trace_pause(void)
{
    hone_trace_send_(4, "", 0);
}

HONE_TRACE_FUNCTION_ hone_trace_resume(void)
{
    hone_trace_send_(5, "", 0);
}

#undef HONE_TRACE_FUNCTION_

#endif
