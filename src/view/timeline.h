// A trace's spans as rows for each thread.
#pragma once

#include "text/json.h"
#include "trace/summary/locks.h"
#include "trace/tables/places.h"

// Writes the members "names", "threads", "spanCount" and "resolution". The names begin
// with the trace's own.
Error *write_trace_timeline(Buffer *out, TracePlaces *places, const TraceFilter *filter);
