#include "view/timeline.h"

#include "trace/summary/threads.h"
#include "view/lanes.h"

enum {
    MOST_USER_LANES = 8,
};

static const char *const lane_keys[] = {
#define X(name, key) key,
    LANE_KINDS(X)
#undef X
};

typedef struct {
    Buffer *out;
    const Trace *trace;
    TracePlaces *places;
    const TraceFilter *filter;
    LockTracker locks;
    Lanes lanes;
    StringVec names;  // of locks, sites and errors; they follow the trace's
    Map lock_names, site_names, failure_names;
} Drawing;

static uint32_t name_once(Drawing *drawing, uint64_t key, bool is_site)
{
    return (uint32_t)(drawing->trace->names.count +
                      VEC_INTERN(&drawing->names,
                                 is_site ? &drawing->site_names : &drawing->lock_names, key,
                                 xstrdup(is_site ? name_of_site(drawing->places, (uint32_t)key)
                                                 : name_of_object(drawing->places, key))));
}

static uint32_t name_of_failure(Drawing *drawing, int64_t result)
{
    return (uint32_t)(drawing->trace->names.count +
                      VEC_INTERN(&drawing->names, &drawing->failure_names, (uint64_t)result,
                                 xstrdup(strerror((int)-result))));
}

// The user's intervals may overlap, so each takes the first row that is free.
static Lane *user_lane(Drawing *drawing, uint32_t thread, uint64_t start)
{
    for (uint32_t depth = 0;; depth++) {
        Lane *lane = lanes_find(&drawing->lanes, thread, LANE_USER, depth);
        if (!lane->spans.count || VEC_LAST(&lane->spans).end <= start ||
            depth + 1 == MOST_USER_LANES)
            return lane;
    }
}

static void add_span(Drawing *drawing, const TraceEvent *event, const Blames *holders)
{
    const Blame *holder = holders ? holders->items : NULL;
    const TraceName *name = &drawing->trace->names.items[event->name];
    LaneSpan span = {.start = MAX(event->time - event->duration, drawing->filter->from),
                     .end = MIN(event->time, drawing->filter->to),
                     .name = event->name,
                     .holder = holder ? holder->thread : NONE,
                     .remark = NONE};
    Lanes *lanes = &drawing->lanes;
    Lane *lane = NULL;
    if (name->group == GROUP_FUNCTIONS) {
        lane = lanes_find(lanes, event->thread, LANE_CALL, event->depth);
    } else if (name->group == GROUP_USER) {
        lane = name->act == ACT_COUNTER
                   ? lanes_find(lanes, event->thread, LANE_COUNTER, event->name)
                   : user_lane(drawing, event->thread, span.start);
        span.value = (int64_t)event->detail;
    } else if (wait_kind_of(name) == WAITS_FOR_LOCK && !event->began_unseen) {
        lane = lanes_find(lanes, event->thread, LANE_LOCK, 0);
        span.name = name_once(drawing, event->object, false);
        if (holder && holder->site != NONE)
            span.remark = name_once(drawing, holder->site, true);
        span.value = holder ? (int64_t)holder->ns : 0;
    } else {
        lane = lanes_find(lanes, event->thread, name->group == GROUP_IO ? LANE_IO : LANE_OTHER, 0);
        if ((name->act == ACT_READ || name->act == ACT_WRITE) && event->result > 0)
            span.value = event->result;
        if (event->ending == ENDED_BY_RETURN && is_failure(event->result))
            span.remark = name_of_failure(drawing, event->result);
    }
    lanes_add(lanes, lane, span);
}

// Free locks, releases, and the starts and ends of threads would crowd out the rest.
static bool add_event(void *context, const TraceEvent *event)
{
    Drawing *drawing = context;
    const Blames *holders = lock_tracker_add(&drawing->locks, event);
    const TraceName *name = &drawing->trace->names.items[event->name];
    bool is_slight =
        event->kind == EVENT_INSTANT && (name->group == GROUP_SYNC || name->group == GROUP_PROCESS);
    if (event->kind != EVENT_BEGIN && !is_slight && wants_span(drawing->filter, event))
        add_span(drawing, event, holders);
    return true;
}

static void write_lane(Buffer *out, const Lane *lane)
{
    __auto_type spans = &lane->spans;
    json_open(out, NULL, '{');
    json_text(out, "kind", lane_keys[lane->kind]);
    json_count(out, "depth", lane->kind == LANE_COUNTER ? 0 : lane->depth);
    JSON_LIST(out, "gaps", span, spans, json_count,
              span->start - (span == spans->items ? 0 : span[-1].end));
    JSON_LIST(out, "lengths", span, spans, json_count, span->end - span->start);
    JSON_LIST(out, "names", span, spans, json_count, span->name);
    JSON_LIST(out, "counts", span, spans, json_count, span->count);
    if (lane->kind == LANE_LOCK)
        JSON_LIST(out, "holders", span, spans, json_index, span->holder);
    if (lane->kind <= LANE_OTHER)
        JSON_LIST(out, "remarks", span, spans, json_index, span->remark);
    if (lane->kind <= LANE_IO || lane->kind == LANE_COUNTER)
        JSON_LIST(out, "values", span, spans, json_signed, span->value);
    json_close(out, '}');
}

static void write_threads(Drawing *drawing)
{
    Buffer *out = drawing->out;
    __auto_type lanes = &drawing->lanes.lanes;
    VEC_SORT(lanes, compare_by_key);
    json_open(out, "threads", '[');
    for (size_t thread = 0, next = 0; thread < drawing->trace->threads.count; thread++) {
        json_open(out, NULL, '{');
        json_text(out, "name", drawing->trace->threads.items[thread].name);
        json_count(out, "tid", drawing->trace->threads.items[thread].tid);
        json_open(out, "lanes", '[');
        for (; next < lanes->count && lanes->items[next].thread == thread; next++)
            write_lane(out, &lanes->items[next]);
        json_close(out, ']');
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_names(const Drawing *drawing)
{
    json_open(drawing->out, "names", '[');
    VEC_EACH (name, &drawing->trace->names)
        json_text(drawing->out, NULL, name->text);
    VEC_EACH (name, &drawing->names)
        json_text(drawing->out, NULL, *name);
    json_close(drawing->out, ']');
}

Error *write_trace_timeline(Buffer *out, TracePlaces *places, const TraceFilter *filter)
{
    Drawing drawing = {out, places->trace, places, .filter = filter};
    lock_tracker_init(&drawing.locks, drawing.trace, filter);
    Error *error = trace_read(drawing.trace, NONE, add_event, &drawing);
    if (!error) {
        write_names(&drawing);
        write_threads(&drawing);
        json_count(out, "spanCount", drawing.lanes.added);
        json_count(out, "resolution", drawing.lanes.resolution);
    }
    lock_tracker_deinit(&drawing.locks);
    lanes_deinit(&drawing.lanes);
    string_vec_free(&drawing.names);
    map_deinit(&drawing.lock_names);
    map_deinit(&drawing.site_names);
    map_deinit(&drawing.failure_names);
    return error;
}
