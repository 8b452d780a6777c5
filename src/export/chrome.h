// A trace in Chrome's Trace Event format, which Perfetto opens.
#pragma once

#include "text/outlet.h"
#include "trace/filter.h"

// The last bytes are left in the outlet's buffer.
Error *export_chrome(const Trace *trace, const TraceFilter *filter, const Outlet *outlet);
