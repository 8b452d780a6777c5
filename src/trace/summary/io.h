// Sizes and latencies of the group `io`.
#pragma once

#include "trace/filter.h"
#include "trace/summary/histogram.h"

typedef struct {
    uint32_t name;
    const char *file;  // a path, or such as "socket" or "fd 7"; NULL if not divided by file
    uint64_t count, failed, bytes, total_ns;
    Longest longest;
    Histogram sizes, durations;
} IoCosts;

typedef struct {
    VEC(IoCosts) rows;
    StringVec files;
} IoSummary;

// Release `summary` even after an error.
Error *summarize_io(const Trace *trace, const TraceFilter *filter, bool by_file,
                    IoSummary *summary);
void io_summary_deinit(IoSummary *summary);
