// The heap's blocks, by the site that allocated them. A realloc frees one and allocates another.
#pragma once

#include "trace/filter.h"

typedef struct {
    uint32_t site, name;  // the call's; the site may be NONE
    uint64_t count, bytes;
    uint64_t peak_bytes;  // that it had when the largest process had the most
    uint64_t unfreed, unfreed_bytes;
} SiteMemory;

typedef struct {
    VEC(SiteMemory) sites;
    bool knows_lifetimes;  // no free is missing; otherwise only the counts and the bytes hold
    uint64_t peak_time;
} MemorySummary;

// The filter chooses allocations. Their frees count wherever they are. Free `sites` even after an
// error.
Error *summarize_memory(const Trace *trace, const TraceFilter *filter, MemorySummary *summary);
