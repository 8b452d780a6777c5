#include "report/trace_choice.h"

Error *choose_trace_events(const SampleFilter *wanted, const Trace *trace, TraceFilter *filter)
{
    filter->from = wanted->from;
    filter->to = wanted->to ? wanted->to : UINT64_MAX;
    TRY(filter_check_time(filter, trace));
    if (!wanted->has_pid && !wanted->has_tid)
        return NULL;
    bool any = false;
    filter->threads = xcalloc(trace->threads.count + 1, sizeof(bool));
    VEC_EACH (thread, &trace->threads)
        any |= filter->threads[thread - trace->threads.items] =
            (!wanted->has_pid || thread->pid == wanted->pid) &&
            (!wanted->has_tid || thread->tid == wanted->tid);
    return any ? NULL
               : error_new("%s: has no such process or thread; 'hone events --summary threads' "
                           "lists them",
                           trace->path);
}
