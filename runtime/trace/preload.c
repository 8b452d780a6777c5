// What all wrappers need: the real functions, the session, and records with text.
#include "preload.h"

Link preload_link;

static _Thread_local bool is_looking_up __attribute__((tls_model("initial-exec")));

static bool is_glibc(void)
{
    return dlvsym != NULL && on_exit != NULL;
}

WrappedFunction *look_up(Real *real)
{
    if (is_looking_up)
        return NULL;
    int saved = errno;
    is_looking_up = true;
    void *found = real->version && is_glibc() ? dlvsym(RTLD_NEXT, real->name, real->version)
                                              : dlsym(RTLD_NEXT, real->name);
    is_looking_up = false;
    errno = saved;
    __atomic_store_n(&real->function, (WrappedFunction *)found, __ATOMIC_RELAXED);
    return (WrappedFunction *)found;
}

// Other libraries start first, and may call a wrapper.
Session *start_preload(void)
{
    Session *session = is_glibc() ? attach_session(&preload_link) : NULL;
    if (session && !(session_detour(session) & DETOUR_OVER))
        record_plain(&preload_link, RECORD_RESTART << RECORD_KIND_SHIFT, 1);
    return session;
}

void record_text(ThreadSlot *thread, uint32_t kind, LibraryCall call, Arguments arguments,
                 const char *text, uint64_t stack)
{
    uint64_t time = now_in_order();
    uint32_t length = 0;
    while (text && length < MAX_RECORD_TEXT - 1 && text[length])
        length++;
    uint32_t size = CALL_RECORD_BYTES + (length ? (length / RECORD_BYTES + 1) * RECORD_BYTES : 0);
    Record *record =
        record_begin(preload_link.session, thread, library_what(kind, call, size), size);
    if (!record)
        return;
    Arguments *body = (Arguments *)(record + 1);
    *body = arguments;
    // The compiler must not make this a call to memcpy, which may be traced.
    volatile char *copy = (char *)(body + 1);
    for (uint32_t i = 0; i < length; i++)
        copy[i] = text[i];
    record_commit(record, time, stack);
}

void record_now(LibraryCall call, Arguments arguments, const char *text)
{
    if (is_traced(call))
        record_text(own_thread(&preload_link), RECORD_INSTANT, call, arguments, text, CALL_STACK);
}
