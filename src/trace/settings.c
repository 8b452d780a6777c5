#include "trace/settings.h"

#include "trace/trace.h"

#include <fnmatch.h>

const LibraryCallInfo library_calls[LIBRARY_CALL_COUNT] = {
#define X(name, group, act) {#name, GROUP_##group, ACT_##act},
    TRACE_EVENTS(X)
#undef X
};

bool settings_switch(TraceSettings *settings, const char *pattern, bool is_on)
{
    bool found = false;
    for (LibraryCall call = 0; call < LIBRARY_CALL_COUNT; call++) {
        if (strcmp(pattern, "all") == 0 || fnmatch(pattern, library_calls[call].name, 0) == 0 ||
            strcmp(pattern, group_names[library_calls[call].group]) == 0) {
            settings->is_enabled[call] = is_on;
            found = true;
        }
    }
    return found;
}

bool settings_use_group(const TraceSettings *settings, TraceGroup group)
{
    bool is_used = false;
    for (LibraryCall call = 0; call < LIBRARY_CALL_COUNT; call++)
        is_used |= settings->is_enabled[call] && library_calls[call].group == group;
    return is_used;
}
