// Counts and times by name, and the call tree. Times are clipped to the filter's.
#pragma once

#include "trace/filter.h"
#include "trace/summary/histogram.h"

typedef struct {
    uint64_t recorded, omitted;  // calls
    uint64_t total_ns;           // recursion counts once
    uint64_t self_ns;            // less the recorded calls within
    Histogram durations;         // of the timed calls that were seen whole
} CallCosts;

// A parent comes before its children. Names that are filtered out are looked through.
typedef struct {
    uint32_t parent;  // or NONE
    uint32_t name;  // NONE for what may lie between a call and its parent, whose count is not known
    uint64_t count, total_ns, self_ns;
} TraceTreeNode;

#define UNKNOWN_CALLER "(muted or unknown)"

enum {
    MAX_TRACE_TREE_NODES = 1 << 19
};

typedef struct {
    VEC(CallCosts) by_name;
    VEC(TraceTreeNode) tree;  // of all threads together
    uint64_t beyond_tree;     // calls by new paths once the tree was full
} CallSummary;

// Release `summary` even after an error.
Error *summarize_trace_calls(const Trace *trace, const TraceFilter *filter, bool with_tree,
                             CallSummary *summary);
void call_summary_deinit(CallSummary *summary);
