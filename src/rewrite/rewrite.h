// The pipelines that turn one file into another: instrument, optimize and stress.
#pragma once

#include "base/map.h"
#include "base/progress.h"
#include "profile/live.h"
#include "profile/profile.h"
#include "program/skip.h"
#include "rewrite/emit/heap.h"
#include "rewrite/passes/switches.h"

// Debug information that came from a separate file goes to the output's name with this after it.
#define DEBUG_FILE_SUFFIX ".hone.debug"

// The patterns are those of text/matcher.h.
typedef struct {
    StringVec skip;  // leave these alone
    StringVec only;  // if not empty, leave all others alone
    Map full_names;  // see note_full_names
} FunctionFilter;

typedef struct {
    const char *input, *output;
    FunctionFilter filter;
    unsigned threads;  // 0 for one per core; the output is the same for any number
    bool no_debug_info;
    // What the output is to call its file of debug information, if that is not to stay beside it.
    const char *debug_link;
    const Progress *progress;  // hears of copies that fail validation; may be NULL
} RewriteOptions;

typedef struct {
    RewriteOptions rewrite;
    const char *profile;
    const char *spare_profile;  // where to put another like it, or NULL
    bool exact;
} InstrumentOptions;

typedef struct {
    RewriteOptions rewrite;
    StringVec profiles;  // their counts are added; unused under `stress`. With none, no function is
                         // copied
    bool match_stale;    // they may be of older builds
    PassSwitches passes;
    const char *cpu;  // NULL for this machine's
    bool stress;      // copy every function, and shuffle and split its blocks by `seed`
    uint64_t seed;
    uint64_t cut_percent;  // of the code that ran, the coldest, which is to get no copy
    HeapChoice heap;
    bool dumps;  // the copies as they are after `dump_after`
    Pass dump_after;
    U64Vec sampled_offsets;  // in the file, and borrowed; enough of them weigh the summary
} OptimizeOptions;

typedef struct {
    uint64_t functions, bytes;
    uint64_t weight;  // executed instructions, or an estimate of them; 0 without a profile
} Tally;

typedef struct {
    uint64_t address;
    char *symbol;  // or NULL
} CopiedFunction;

typedef struct {
    Tally copied;
    Tally not_run;  // left in place since the profile never saw them
    Tally skipped[SKIP_REASON_COUNT];
    bool is_weighed_by_time;     // the tallies' weights are samples
    uint64_t unpatched_entries;  // copies that only other copies reach: no room for an entry jump
    bool has_debug_file;
    uint64_t counters;
    EarlierCounts earlier;
    // The rest needs a profile.
    uint64_t hot_bytes_before, hot_bytes_after;  // the 64-byte lines that executed code touches
    uint64_t hot_pages_before, hot_pages_after;  // the same for 4 KB pages
    uint64_t taken_branches_before, taken_branches_after;
    ProfileMatch match;
    VEC(CopiedFunction) functions;  // by address
    Buffer dump;
} RewriteSummary;

// Each fills `summary`, which the caller releases whether or not there was an error.
Error *instrument_file(const InstrumentOptions *options, RewriteSummary *summary);
Error *optimize_file(const OptimizeOptions *options, RewriteSummary *summary);
void rewrite_summary_deinit(RewriteSummary *summary);
