#include "trace/tables/listing.h"

#include "text/json.h"
#include "trace/tables/fields.h"

#include <inttypes.h>

enum {
    MAX_INDENT = 60,
    MAX_HOLDERS = 3,  // on one line
};

typedef struct {
    const TraceView *view;
    const Outlet *outlet;
    bool as_json;
    LockTracker locks;
    Error *error;
    uint64_t rows;
    Buffer duration;

    // A BEGIN is held back until it is known whether its END comes next.
    bool is_holding, has_holder;
    TraceEvent held;
    Buffer held_text;
    Blame holder;
} Lister;

static void write_json_row(Lister *lister, const TraceEvent *event, const Blames *holders)
{
    static const char *const kinds[] = {"begin", "end", "instant"};
    Buffer *out = lister->outlet->out;
    const Trace *trace = lister->view->trace;
    const TraceThread *thread = &trace->threads.items[event->thread];
    const TraceName *name = &trace->names.items[event->name];
    json_open_row(out);
    json_count(out, "time_ns", event->time);
    json_count(out, "pid", thread->pid);
    json_count(out, "tid", thread->tid);
    json_count(out, "depth", event->depth);
    json_text(out, "kind", kinds[event->kind]);
    json_text(out, "group", group_names[name->group]);
    json_text(out, "name", name->text);
    if (event->kind == EVENT_END)
        json_count(out, "duration_ns", event->duration);
    write_json_fields(out, lister->view->places, event, holders);
    json_close(out, '}');
    lister->rows++;
}

static void write_remarks(Lister *lister, const TraceEvent *event, const Blames *holders,
                          bool with_site)
{
    Buffer *out = lister->outlet->out;
    TracePlaces *places = lister->view->places;
    if (event->ending != ENDED_BY_RETURN)
        buffer_format(out, event->ending == ENDED_UNSEEN ? " [unfinished]" : " [unwound]");
    if (event->began_unseen && with_site)
        buffer_format(out, " [began earlier]");
    if (event->site != NONE && with_site) {
        buffer_format(out, "  at ");
        write_printable(out, name_of_site(places, event->site));
    }
    if (event->is_indirect)
        buffer_format(out, " [caller muted or unknown]");
    for (size_t i = 0; holders && i < MIN(holders->count, MAX_HOLDERS); i++) {
        const Blame *holder = &holders->items[i];
        buffer_format(out, i ? ", by " : "  held by ");
        write_printable(out, name_of_thread(places, holder->thread));
        if (holder->site != NONE) {
            buffer_format(out, " since ");
            write_printable(out, name_of_site(places, holder->site));
        }
        if (holders->count > 1) {
            buffer_format(out, " for ");
            write_nanoseconds(out, (double)holder->ns);
        }
    }
    if (holders && holders->count > MAX_HOLDERS)
        buffer_format(out, ", and by %zu more", holders->count - MAX_HOLDERS);
}

// `is_whole` for an END that stands for its BEGIN too.
static void write_line(Lister *lister, const TraceEvent *event, const Blames *holders,
                       bool is_whole)
{
    Buffer *out = lister->outlet->out;
    const Trace *trace = lister->view->trace;
    const TraceName *name = &trace->names.items[event->name];
    bool is_end = event->kind == EVENT_END && !is_whole;
    uint64_t time = is_whole ? event->time - event->duration : event->time;
    if (!lister->rows++)
        buffer_format(out, "%14s %8s %9s  %s\n", "seconds", "thread", "duration", "event");
    lister->duration.count = 0;
    if (event->kind == EVENT_END)
        write_nanoseconds(&lister->duration, (double)event->duration);
    buffer_format(out, "%4" PRIu64 ".%09" PRIu64 " %8u %9s  %*s%s", time / 1000000000,
                  time % 1000000000, trace->threads.items[event->thread].tid,
                  buffer_text(&lister->duration), 2 * (int)MIN(event->depth, MAX_INDENT), "",
                  event->is_interval         ? (is_end ? "end " : "begin ")
                  : is_end                   ? "} "
                  : name->act == ACT_MARK    ? "mark "
                  : name->act == ACT_COUNTER ? "counter "
                                             : "");
    write_printable(out, name->text);
    if (!is_end || *event->text)
        write_arguments(out, lister->view->places, event);
    write_result(out, trace, event);
    if (event->kind == EVENT_BEGIN && !event->is_interval)
        buffer_format(out, " {");
    write_remarks(lister, event, is_end && holders && holders->count == 1 ? NULL : holders,
                  !is_end);
    VEC_PUSH(out, '\n');
}

static bool is_full(const Lister *lister)
{
    return lister->view->max_rows && lister->rows >= lister->view->max_rows;
}

static void release_held(Lister *lister)
{
    if (lister->is_holding && !is_full(lister))
        write_line(lister, &lister->held,
                   lister->has_holder ? &(Blames){&lister->holder, .count = 1} : NULL, false);
    lister->is_holding = false;
}

static void hold(Lister *lister, const TraceEvent *event, const Blames *holders)
{
    lister->held = *event;
    lister->held_text.count = 0;
    buffer_string(&lister->held_text, event->text);
    lister->held.text = (char *)lister->held_text.items;
    lister->has_holder = holders != NULL;
    lister->holder = holders ? holders->items[0] : (Blame){0};
    lister->is_holding = true;
}

static void write_text(Lister *lister, const TraceEvent *event, const Blames *holders)
{
    const TraceEvent *held = &lister->held;
    if (lister->is_holding && event->kind == EVENT_END && !event->is_interval &&
        event->thread == held->thread && event->depth == held->depth) {
        TraceEvent whole = *event;
        whole.text = *event->text ? event->text : held->text;
        whole.is_indirect = held->is_indirect;
        lister->is_holding = false;
        write_line(lister, &whole, holders, true);
        return;
    }
    release_held(lister);
    if (event->kind == EVENT_BEGIN && !event->is_interval)
        hold(lister, event, holders);
    else if (!is_full(lister))
        write_line(lister, event, holders, false);
}

static bool list_event(void *context, const TraceEvent *event)
{
    Lister *lister = context;
    const TraceFilter *filter = lister->view->filter;
    const Blames *holders = lock_tracker_add(&lister->locks, event);
    if (event->time < filter->from || event->time > filter->to ||
        !wants_thread(filter, event->thread) || !wants_name(filter, event->name))
        return event->time <= filter->to;
    if (lister->as_json)
        write_json_row(lister, event, holders);
    else
        write_text(lister, event, holders);
    lister->error = outlet_relieve(lister->outlet);
    return !lister->error && !is_full(lister);
}

static void end_json(const Trace *trace, Buffer *out)
{
    Table table = {0};
    add_trace_figures(trace, &table);
    table_end_json(&table, out);
    table_deinit(&table);
}

Error *list_events(const TraceView *view, bool as_json, const Outlet *outlet)
{
    Lister lister = {view, outlet, .as_json = as_json};
    lock_tracker_init(&lister.locks, view->trace, view->filter);
    if (as_json)
        json_open_rows(outlet->out);
    Error *error = trace_read(view->trace, NONE, list_event, &lister);
    release_held(&lister);
    char *death = describe_death(view->trace);
    if (as_json)
        end_json(view->trace, outlet->out);
    else if (death && !is_full(&lister) && view->filter->to >= view->trace->duration)
        buffer_format(outlet->out, "%4" PRIu64 ".%09" PRIu64 " %8s %9s  %s\n",
                      view->trace->duration / 1000000000, view->trace->duration % 1000000000, "",
                      "", death);
    free(death);
    lock_tracker_deinit(&lister.locks);
    VEC_FREE(&lister.duration);
    VEC_FREE(&lister.held_text);
    return error ? error : lister.error;
}
