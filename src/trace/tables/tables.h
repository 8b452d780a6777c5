// A trace's summaries as tables. Each fills a zeroed table, which the caller releases.
#pragma once

#include "text/table.h"
#include "trace/filter.h"
#include "trace/tables/places.h"

typedef struct {
    const Trace *trace;
    const TraceFilter *filter;
    TracePlaces *places;
    size_t max_rows;   // 0 for all
    StringVec *notes;  // gets a line for each limit that was met
} TraceView;

typedef Error *TraceTabulator(const TraceView *view, Table *table);

TraceTabulator tabulate_calls, tabulate_call_tree, tabulate_locks, tabulate_lock_sites, tabulate_io,
    tabulate_io_files, tabulate_threads, tabulate_memory;

// The trace's totals, and what is missing from it: as figures, and as lines for people.
void add_trace_figures(const Trace *trace, Table *table);
void note_trace_gaps(const Trace *trace, StringVec *notes);
// Such as "the program was killed by SIGKILL (Killed)"; NULL if no signal ended it. The caller
// frees it.
char *describe_death(const Trace *trace);
