// Records the user's own events.
#include "preload.h"

// As <hone/trace.h> numbers them.
typedef enum {
    USER_MARK,
    USER_BEGIN,
    USER_END,
    USER_COUNTER,
    USER_PAUSE,
    USER_RESUME,
} UserAction;

__attribute__((visibility("default"))) void hone_trace_hook_1(int action, const char *name,
                                                              int64_t value);

void hone_trace_hook_1(int action, const char *name, int64_t value)
{
    Session *session = preload_link.session;
    LibraryCall call = CALL_mark + action;
    if (session && (action == USER_PAUSE || action == USER_RESUME))
        session_set_paused(session, action == USER_PAUSE, now());
    else if (action >= USER_MARK && action <= USER_COUNTER && is_traced(call))
        record_text(own_thread(&preload_link), RECORD_INSTANT, call,
                    (Arguments){0, (uint64_t)value, CALL_SITE, 0}, name, CALL_STACK);
}
