// The Trace Event format's envelope, which traces and recordings share.
#pragma once

#include "text/json.h"

void chrome_begin(Buffer *out, const char *time_unit);
void chrome_end(Buffer *out);
// The caller adds members, and closes the object.
void chrome_open_event(Buffer *out, char phase, uint32_t pid, uint32_t tid, const char *name);
// `kind` is "process_name" or "thread_name".
void chrome_name(Buffer *out, uint32_t pid, uint32_t tid, const char *kind, const char *name);
