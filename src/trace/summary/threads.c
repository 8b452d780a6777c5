#include "trace/summary/threads.h"

typedef struct {
    const Trace *trace;
    const TraceFilter *filter;
    ThreadTimes *times;
    uint32_t open_waits;  // more than one if a signal handler waits too
} Summing;

WaitKind wait_kind_of(const TraceName *name)
{
    if (name->act == ACT_LOCK || name->act == ACT_READ_LOCK || name->act == ACT_WRITE_LOCK)
        return WAITS_FOR_LOCK;
    if (name->group == GROUP_SYNC)
        return WAITS_FOR_SIGNAL;
    if (name->group == GROUP_IO)
        return WAITS_FOR_IO;
    return name->act == ACT_WAIT ? WAITS_OTHERWISE : DOES_NOT_WAIT;
}

static bool add_event(void *context, const TraceEvent *event)
{
    Summing *summing = context;
    const TraceFilter *filter = summing->filter;
    if (!wants_name(filter, event->name))
        return true;
    bool is_recorded =
        event->kind == EVENT_BEGIN ? !event->began_unseen : event->ending != ENDED_UNSEEN;
    summing->times->events +=
        is_recorded && event->time >= filter->from && event->time <= filter->to;
    WaitKind kind = wait_kind_of(&summing->trace->names.items[event->name]);
    if (kind == DOES_NOT_WAIT || event->kind == EVENT_INSTANT || event->is_interval)
        return true;
    if (event->kind == EVENT_BEGIN)
        summing->open_waits++;
    else if (--summing->open_waits == 0)
        summing->times->waiting_ns[kind] += span_within(filter, event);
    return true;
}

Error *summarize_thread(const Trace *trace, const TraceFilter *filter, uint32_t thread,
                        ThreadTimes *times)
{
    const TraceThread *life = &trace->threads.items[thread];
    // What a flight recorder has overwritten is not known to be running.
    uint64_t start = !trace->overwritten  ? life->start
                     : life->blocks.count ? life->blocks.items[0].time
                                          : life->end;
    *times = (ThreadTimes){.total_ns = time_within(filter, start, life->end)};
    TRY(trace_read(trace, thread, add_event, &(Summing){trace, filter, times, 0}));
    times->running_ns = times->total_ns;
    for (WaitKind kind = 0; kind < WAIT_KIND_COUNT; kind++)
        times->running_ns -= MIN(times->running_ns, times->waiting_ns[kind]);
    return NULL;
}
