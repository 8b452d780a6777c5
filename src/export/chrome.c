// Calls are complete events ("X"), which must nest. The user's intervals need not, so they are
// asynchronous ones ("b" and "e").
#include "export/chrome.h"

#include "export/chrome_events.h"
#include "trace/tables/fields.h"

typedef struct {
    const Trace *trace;
    const TraceFilter *filter;
    const Outlet *outlet;
    TracePlaces places;
    LockTracker locks;
    Buffer fields;
    StringVec begun_texts;  // by thread: of the last BEGIN
    uint64_t intervals;
    Error *error;
} Exporter;

static void begin_event(Exporter *exporter, char phase, const TraceEvent *event, uint64_t time)
{
    Buffer *out = exporter->outlet->out;
    const TraceName *name = &exporter->trace->names.items[event->name];
    const TraceThread *thread = &exporter->trace->threads.items[event->thread];
    chrome_open_event(out, phase, thread->pid, thread->tid, name->text);
    json_text(out, "cat", group_names[name->group]);
    json_thousandths(out, "ts", time);
}

static void end_event(Exporter *exporter, const TraceEvent *event, const Blames *holders)
{
    Buffer *out = exporter->outlet->out;
    Buffer *fields = &exporter->fields;
    fields->count = 0;
    if (exporter->trace->names.items[event->name].act == ACT_COUNTER)
        json_signed(fields, "value", (int64_t)event->detail);
    else
        write_json_fields(fields, &exporter->places, event, holders);
    if (fields->count) {
        json_open(out, "args", '{');
        buffer_bytes(out, fields->items, fields->count);
        json_close(out, '}');
    }
    json_close(out, '}');
}

static void write_span(Exporter *exporter, const TraceEvent *event, const Blames *holders)
{
    Buffer *out = exporter->outlet->out;
    uint64_t start = MAX(event->time - event->duration, exporter->filter->from);
    uint64_t duration = span_within(exporter->filter, event);
    if (exporter->trace->names.items[event->name].act == ACT_COUNTER) {
        begin_event(exporter, 'C', event, start);
    } else if (event->is_interval) {
        begin_event(exporter, 'b', event, start);
        json_address(out, "id", ++exporter->intervals);
        json_close(out, '}');
        begin_event(exporter, 'e', event, start + duration);
        json_address(out, "id", exporter->intervals);
    } else if (event->kind == EVENT_INSTANT) {
        begin_event(exporter, 'i', event, start);
        json_text(out, "s", "t");
    } else {
        begin_event(exporter, 'X', event, start);
        json_thousandths(out, "dur", duration);
    }
    end_event(exporter, event, holders);
}

static bool export_event(void *context, const TraceEvent *event)
{
    Exporter *exporter = context;
    const Blames *holders = lock_tracker_add(&exporter->locks, event);
    char **begun = &exporter->begun_texts.items[event->thread];
    TraceEvent span = *event;
    if (*begun && event->kind == EVENT_END && !*event->text)
        span.text = *begun;
    if (event->kind != EVENT_BEGIN && wants_span(exporter->filter, event))
        write_span(exporter, &span, holders);
    free(*begun);
    *begun = event->kind == EVENT_BEGIN && *event->text ? xstrdup(event->text) : NULL;
    exporter->error = outlet_relieve(exporter->outlet);
    return !exporter->error;
}

Error *export_chrome(const Trace *trace, const TraceFilter *filter, const Outlet *outlet)
{
    Exporter exporter = {trace, filter, .outlet = outlet};
    trace_places_init(&exporter.places, trace);
    lock_tracker_init(&exporter.locks, trace, filter);
    VEC_ZEROED(&exporter.begun_texts, trace->threads.count);
    chrome_begin(outlet->out, "ns");
    for (uint32_t i = 0; i < trace->threads.count; i++) {
        const TraceThread *thread = &trace->threads.items[i];
        if (thread->tid == thread->pid)
            chrome_name(outlet->out, thread->pid, thread->tid, "process_name", thread->name);
        if (wants_thread(filter, i))
            chrome_name(outlet->out, thread->pid, thread->tid, "thread_name", thread->name);
    }
    Error *error = trace_read(trace, NONE, export_event, &exporter);
    chrome_end(outlet->out);
    string_vec_free(&exporter.begun_texts);
    VEC_FREE(&exporter.fields);
    lock_tracker_deinit(&exporter.locks);
    trace_places_deinit(&exporter.places);
    return error ? error : exporter.error;
}
