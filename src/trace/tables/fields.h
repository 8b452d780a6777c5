// An event's arguments and result, for listings and exports.
#pragma once

#include "base/buffer.h"
#include "trace/summary/locks.h"
#include "trace/tables/places.h"

// Members for an object that is open. `holders` may be NULL.
void write_json_fields(Buffer *out, TracePlaces *places, const TraceEvent *event,
                       const Blames *holders);

// Such as `(fd=3, size=4096)`; nothing for a function or a mark.
void write_arguments(Buffer *out, TracePlaces *places, const TraceEvent *event);
// Such as ` = 12` or ` = ENOENT`; nothing if there is none to speak of.
void write_result(Buffer *out, const Trace *trace, const TraceEvent *event);
