#include "trace/summary/threads.h"

typedef struct {
    const Trace *trace;
    const TraceFilter *filter;
    ThreadTimes *times;
    uint32_t open_waits;  // more than one if a signal handler waits too
} Summing;

WaitKind wait_kind_of(const TraceName *name)
{
    if (name->act == ACT_LOCK || name->act == ACT_READ_LOCK || name->act == ACT_WRITE_LOCK ||
        name->act == ACT_FUTEX_WAIT)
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
    bool is_recorded =
        event->kind == EVENT_BEGIN ? !event->began_unseen : event->ending != ENDED_UNSEEN;
    summing->times->events += wants_name(filter, event->name) && is_recorded &&
                              event->time >= filter->from && event->time <= filter->to;
    WaitKind kind = wait_kind_of(&summing->trace->names.items[event->name]);
    if (kind == DOES_NOT_WAIT || !wants_name(filter, event->name) || event->kind == EVENT_INSTANT ||
        event->is_interval)
        return true;
    if (event->kind == EVENT_BEGIN)
        summing->open_waits++;
    else if (--summing->open_waits == 0)
        summing->times->waiting_ns[kind] += span_within(filter, event);
    return true;
}

// Between two readings, the times grow evenly.
static CpuReading reading_at(const TraceThread *thread, uint64_t time)
{
    size_t count = thread->readings.count;
    size_t next = count ? VEC_LOWER_BOUND(&thread->readings, time) : 0;
    CpuReading before = next ? thread->readings.items[next - 1] : (CpuReading){thread->start, 0, 0};
    CpuReading after =
        next < count
            ? thread->readings.items[next]
            : (CpuReading){thread->end, MAX(thread->cpu_ns, before.running_ns), before.ready_ns};
    if (time >= after.time || time <= before.time)
        return time <= before.time ? before : after;
    double part = (double)(time - before.time) / (double)(after.time - before.time);
    return (CpuReading){
        time, before.running_ns + (uint64_t)(part * (double)(after.running_ns - before.running_ns)),
        before.ready_ns + (uint64_t)(part * (double)(after.ready_ns - before.ready_ns))};
}

// A call that may block has a CPU for some of its time. Reading and writing have it the most.
static void fit_waits(ThreadTimes *times, uint64_t in_calls, uint64_t ready)
{
    uint64_t waiting = times->total_ns - times->running_ns;
    uint64_t excess = in_calls - MIN(in_calls, waiting);
    uint64_t of_io = MIN(excess, times->waiting_ns[WAITS_FOR_IO]);
    times->waiting_ns[WAITS_FOR_IO] -= of_io;
    for (WaitKind kind = 0; kind < WAIT_KIND_COUNT; kind++) {
        if (excess > of_io)
            times->waiting_ns[kind] = (uint64_t)((unsigned __int128)times->waiting_ns[kind] *
                                                 (in_calls - excess) / (in_calls - of_io));
        waiting -= times->waiting_ns[kind];
    }
    times->ready_ns = MIN(ready, waiting);
    times->other_ns = waiting - times->ready_ns;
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
    uint64_t in_calls = 0;
    for (WaitKind kind = 0; kind < WAIT_KIND_COUNT; kind++)
        in_calls += times->waiting_ns[kind];
    CpuReading first = reading_at(life, MAX(start, filter->from));
    CpuReading last = reading_at(life, MAX(MIN(life->end, filter->to), MAX(start, filter->from)));
    bool is_whole = times->total_ns == life->end - life->start;
    times->is_estimated = !life->readings.count && !(is_whole && life->cpu_ns);
    uint64_t running = times->is_estimated ? times->total_ns - MIN(in_calls, times->total_ns)
                                           : last.running_ns - first.running_ns;
    times->running_ns =
        MIN(MIN(running, times->total_ns), life->cpu_ns ? life->cpu_ns : UINT64_MAX);
    fit_waits(times, in_calls, last.ready_ns - first.ready_ns);
    return NULL;
}
