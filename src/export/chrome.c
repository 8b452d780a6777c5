// Calls are complete events ("X"), which must nest. The user's intervals need not, so they are
// asynchronous ones ("b" and "e").
#include "export/chrome.h"

#include "text/text.h"
#include "trace/tables/fields.h"

#include <inttypes.h>

typedef struct {
    const Trace *trace;
    const TraceFilter *filter;
    const Outlet *outlet;
    TracePlaces places;
    LockTracker locks;
    Buffer fields;
    StringVec begun_texts;  // by thread: of the last BEGIN
    uint64_t intervals;
    const char *separator;
    Error *error;
} Exporter;

static void write_microseconds(Buffer *out, const char *key, uint64_t ns)
{
    buffer_format(out, ",\"%s\":%" PRIu64 ".%03u", key, ns / 1000, (unsigned)(ns % 1000));
}

static void begin_object(Exporter *exporter, char phase, const TraceThread *thread,
                         const char *name)
{
    Buffer *out = exporter->outlet->out;
    buffer_format(out, "%s\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"name\":", exporter->separator,
                  phase, thread->pid, thread->tid);
    write_json_string(out, name);
    exporter->separator = ",";
}

static void write_name(Exporter *exporter, const TraceThread *thread, const char *kind)
{
    Buffer *out = exporter->outlet->out;
    begin_object(exporter, 'M', thread, kind);
    buffer_format(out, ",\"args\":{\"name\":");
    write_json_string(out, thread->name);
    buffer_format(out, "}}");
}

static void begin_event(Exporter *exporter, char phase, const TraceEvent *event, uint64_t time)
{
    const TraceName *name = &exporter->trace->names.items[event->name];
    begin_object(exporter, phase, &exporter->trace->threads.items[event->thread], name->text);
    buffer_format(exporter->outlet->out, ",\"cat\":\"%s\"", group_names[name->group]);
    write_microseconds(exporter->outlet->out, "ts", time);
}

static void end_event(Exporter *exporter, const TraceEvent *event, const LockUse *holder)
{
    Buffer *out = exporter->outlet->out;
    Buffer *fields = &exporter->fields;
    fields->count = 0;
    write_json_fields(fields, &exporter->places, event, holder);
    if (fields->count)
        buffer_format(out, ",\"args\":{%.*s}", (int)fields->count - 2, (char *)fields->items + 2);
    VEC_PUSH(out, '}');
}

static void write_span(Exporter *exporter, const TraceEvent *event, const LockUse *holder)
{
    Buffer *out = exporter->outlet->out;
    uint64_t start = MAX(event->time - event->duration, exporter->filter->from);
    uint64_t duration = span_within(exporter->filter, event);
    if (exporter->trace->names.items[event->name].act == ACT_COUNTER) {
        begin_event(exporter, 'C', event, start);
        buffer_format(out, ",\"args\":{\"value\":%" PRId64 "}}", (int64_t)event->detail);
        return;
    }
    if (event->is_interval) {
        begin_event(exporter, 'b', event, start);
        buffer_format(out, ",\"id\":\"0x%" PRIx64 "\"}", ++exporter->intervals);
        begin_event(exporter, 'e', event, start + duration);
        buffer_format(out, ",\"id\":\"0x%" PRIx64 "\"", exporter->intervals);
    } else if (event->kind == EVENT_INSTANT) {
        begin_event(exporter, 'i', event, start);
        buffer_format(out, ",\"s\":\"t\"");
    } else {
        begin_event(exporter, 'X', event, start);
        write_microseconds(out, "dur", duration);
    }
    end_event(exporter, event, holder);
}

static bool export_event(void *context, const TraceEvent *event)
{
    Exporter *exporter = context;
    const LockUse *holder = lock_tracker_add(&exporter->locks, event);
    char **begun = &exporter->begun_texts.items[event->thread];
    TraceEvent span = *event;
    if (*begun && event->kind == EVENT_END && !*event->text)
        span.text = *begun;
    if (event->kind != EVENT_BEGIN && wants_span(exporter->filter, event))
        write_span(exporter, &span, holder);
    free(*begun);
    *begun = event->kind == EVENT_BEGIN && *event->text ? xstrdup(event->text) : NULL;
    exporter->error = outlet_relieve(exporter->outlet);
    return !exporter->error;
}

Error *export_chrome(const Trace *trace, const TraceFilter *filter, const Outlet *outlet)
{
    Exporter exporter = {trace, filter, outlet, .separator = ""};
    trace_places_init(&exporter.places, trace);
    lock_tracker_init(&exporter.locks, trace, filter);
    VEC_ZEROED(&exporter.begun_texts, trace->threads.count);
    buffer_format(outlet->out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    for (uint32_t i = 0; i < trace->threads.count; i++) {
        const TraceThread *thread = &trace->threads.items[i];
        if (thread->tid == thread->pid)
            write_name(&exporter, thread, "process_name");
        if (wants_thread(filter, i))
            write_name(&exporter, thread, "thread_name");
    }
    Error *error = trace_read(trace, NONE, export_event, &exporter);
    buffer_format(outlet->out, "\n]}\n");
    string_vec_free(&exporter.begun_texts);
    VEC_FREE(&exporter.fields);
    lock_tracker_deinit(&exporter.locks);
    trace_places_deinit(&exporter.places);
    return error ? error : exporter.error;
}
