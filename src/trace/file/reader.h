// Streams the events of a trace. It holds one block for each thread that is alive at a time.
//
// Within a thread, calls are well nested, and every BEGIN gets its END, even in a file that is cut.
// So a finished span is an END or an INSTANT, from `time - duration` to `time`.
#pragma once

#include "trace/trace.h"

typedef enum {
    EVENT_BEGIN,
    EVENT_END,
    EVENT_INSTANT,  // a mark, a counter, or a call that is not timed, such as a free lock's
} TraceEventKind;

typedef enum {
    ENDED_BY_RETURN,
    ENDED_BY_UNWINDING,  // an exception, longjmp or cancellation
    ENDED_UNSEEN,        // it was still going when its thread, or the recording of it, ended
} Ending;

typedef struct {
    uint64_t time;
    uint64_t duration;      // of an END
    uint32_t thread, name;  // indexes in the Trace
    uint32_t depth;         // how many calls are open around it
    uint32_t site;          // the place that it was called from, or NONE; functions have none
    uint8_t kind, ending;
    bool is_interval;   // one of the user's, which need not nest and adds nothing to `depth`
    bool is_indirect;   // of a BEGIN or INSTANT: a muted function may lie between it and the open
                        // call
    bool began_unseen;  // before what a flight recorder kept; its arguments are not known

    // As act_shapes says for the name's act. An END repeats the arguments of its BEGIN.
    uint64_t object, detail;
    int64_t result;
    const char *text;  // a path, or ""; it lasts until the next event
} TraceEvent;

// Returns whether to go on.
typedef bool TraceVisitor(void *context, const TraceEvent *event);

// Visits the events of one thread; or with NONE, those of all threads in order of time.
Error *trace_read(const Trace *trace, uint32_t thread, TraceVisitor *visit, void *context);
