// A trace's spans as rows for each thread, with what its locks add up to.
#pragma once

#include "text/json.h"
#include "trace/summary/locks.h"
#include "trace/tables/places.h"

// Writes the members "names", "threads", "locks", "spanCount" and "resolution". The names begin
// with the trace's own.
Error *write_trace_timeline(Buffer *out, TracePlaces *places, const TraceFilter *filter,
                            StringVec *notes);
