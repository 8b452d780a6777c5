// Which events of a trace are wanted.
#pragma once

#include "trace/file/reader.h"

typedef struct {
    uint64_t from, to;
    bool *threads, *names;  // by index; NULL for all
} TraceFilter;

#define WHOLE_TRACE ((TraceFilter){.to = UINT64_MAX})

// Fails if the trace is over before the filter's time begins.
Error *filter_check_time(const TraceFilter *filter, const Trace *trace);
// Each pattern is the id of a thread, or a glob over their names.
Error *filter_threads(TraceFilter *filter, const Trace *trace, const StringVec *patterns);
// `groups` has a bit for each that is wanted. No globs stand for all names.
Error *filter_names(TraceFilter *filter, const Trace *trace, unsigned groups,
                    const StringVec *patterns);
void filter_deinit(TraceFilter *filter);

static inline bool wants_thread(const TraceFilter *filter, uint32_t thread)
{
    return !filter->threads || filter->threads[thread];
}

static inline bool wants_name(const TraceFilter *filter, uint32_t name)
{
    return !filter->names || filter->names[name];
}

// Whether the END or INSTANT is wanted, and some of it lies in the filter's time.
static inline bool wants_span(const TraceFilter *filter, const TraceEvent *event)
{
    return event->time >= filter->from && event->time - event->duration <= filter->to &&
           wants_thread(filter, event->thread) && wants_name(filter, event->name);
}

// How much of the time from `start` to `end` lies in the filter's.
static inline uint64_t time_within(const TraceFilter *filter, uint64_t start, uint64_t end)
{
    start = MAX(start, filter->from);
    end = MIN(end, filter->to);
    return end > start ? end - start : 0;
}

static inline uint64_t span_within(const TraceFilter *filter, const TraceEvent *event)
{
    return time_within(filter, event->time - event->duration, event->time);
}

// Where the longest of some spans is to be found. A zeroed one has seen none.
typedef struct {
    uint64_t ns, end;
    uint32_t thread;
} Longest;

static inline void note_longest(Longest *longest, const TraceFilter *filter,
                                const TraceEvent *event)
{
    uint64_t ns = span_within(filter, event);
    if (ns > longest->ns)
        *longest = (Longest){ns, MIN(event->time, filter->to), event->thread};
}

// Calls that were only counted have no time and no thread, so they belong only to the whole.
static inline bool wants_omitted(const TraceFilter *filter)
{
    return filter->from == 0 && filter->to == UINT64_MAX && !filter->threads;
}
