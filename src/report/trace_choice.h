// The options that choose samples, applied to a trace.
#pragma once

#include "report/selection.h"
#include "trace/filter.h"

// Release `filter` even after an error.
Error *choose_trace_events(const SampleFilter *wanted, const Trace *trace, TraceFilter *filter);
