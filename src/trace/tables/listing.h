// A trace's events in order.
#pragma once

#include "text/outlet.h"
#include "trace/tables/tables.h"

// In text, a call within which nothing else is listed takes one line.
Error *list_events(const TraceView *view, bool as_json, const Outlet *outlet);
