// A trace's events in order.
#pragma once

#include "report/trace_tables.h"
#include "text/outlet.h"

// In text, a call within which nothing else is listed takes one line.
Error *list_events(const TraceView *view, bool as_json, const Outlet *outlet);
