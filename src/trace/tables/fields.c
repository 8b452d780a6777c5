#include "trace/tables/fields.h"

#include "text/json.h"

#include <inttypes.h>

static const char *const labels[] = {
    [HOLDS_ADDRESS] = "address", [HOLDS_SIZE] = "size",   [HOLDS_VALUE] = "value",
    [HOLDS_FD] = "fd",           [HOLDS_PEER] = "peer",   [HOLDS_OWNER] = "owner",
    [HOLDS_LOCK] = "lock",       [HOLDS_MUTEX] = "mutex", [HOLDS_ROUTINE] = "routine",
};

static ActShape shape_of(const Trace *trace, const TraceEvent *event)
{
    return act_shapes[trace->names.items[event->name].act];
}

static bool is_worth_showing(const TraceEvent *event, Holds holds, uint64_t value)
{
    return holds != HOLDS_NONE && !event->began_unseen && (value || holds != HOLDS_OWNER);
}

static bool has_result(const Trace *trace, const TraceEvent *event)
{
    return shape_of(trace, event).result != HOLDS_NONE && event->kind != EVENT_BEGIN &&
           event->ending == ENDED_BY_RETURN;
}

static void write_value(Buffer *out, TracePlaces *places, Holds holds, uint64_t value)
{
    if (may_be_place(holds))
        write_printable(out, name_of_object(places, value));
    else if (holds == HOLDS_ADDRESS)
        buffer_format(out, "0x%" PRIx64, value);
    else
        buffer_format(out, holds == HOLDS_SIZE ? "%" PRIu64 : "%" PRId64, value);
}

static void write_json_value(Buffer *out, const char *key, TracePlaces *places, Holds holds,
                             uint64_t value)
{
    if (may_be_place(holds))
        json_text(out, key, name_of_object(places, value));
    else if (holds == HOLDS_ADDRESS)
        json_address(out, key, value);
    else if (holds == HOLDS_SIZE)
        json_count(out, key, value);
    else
        json_signed(out, key, (int64_t)value);
}

// The caller frees it.
static char *error_name(int64_t result)
{
    const char *name = strerrorname_np((int)-result);
    return name ? xstrdup(name) : xformat("error %d", (int)-result);
}

static void write_json_text(Buffer *out, const char *key, const char *text)
{
    if (text && *text)
        json_text(out, key, text);
}

static void write_holder(Buffer *out, TracePlaces *places, const Blame *holder)
{
    write_json_text(out, "holder", name_of_thread(places, holder->thread));
    json_count(out, "holder_tid", places->trace->threads.items[holder->thread].tid);
    write_json_text(out, "holder_site", name_of_site(places, holder->site));
}

void write_json_fields(Buffer *out, TracePlaces *places, const TraceEvent *event,
                       const Blames *holders)
{
    ActShape shape = shape_of(places->trace, event);
    if (is_worth_showing(event, shape.object, event->object))
        write_json_value(out, labels[shape.object], places, shape.object, event->object);
    if (is_worth_showing(event, shape.detail, event->detail))
        write_json_value(out, labels[shape.detail], places, shape.detail, event->detail);
    write_json_text(out, "path", event->text);
    if (has_result(places->trace, event) && is_failure(event->result)) {
        char *name = error_name(event->result);
        json_text(out, "error", name);
        free(name);
    } else if (has_result(places->trace, event)) {
        write_json_value(out, "result", places, shape.result, (uint64_t)event->result);
    }
    write_json_text(out, "site", name_of_site(places, event->site));
    if (holders)
        write_holder(out, places, holders->items);
    if (holders && event->kind == EVENT_END) {
        json_open(out, "holders", '[');
        VEC_EACH (holder, holders) {
            json_open(out, NULL, '{');
            write_holder(out, places, holder);
            json_count(out, "duration_ns", holder->ns);
            json_close(out, '}');
        }
        json_close(out, ']');
    }
    if (event->is_indirect)
        json_flag(out, "caller_unknown", true);
    if (event->ending != ENDED_BY_RETURN)
        write_json_text(out, "ending", event->ending == ENDED_UNSEEN ? "unfinished" : "unwound");
    if (event->began_unseen)
        json_flag(out, "began_earlier", true);
}

void write_arguments(Buffer *out, TracePlaces *places, const TraceEvent *event)
{
    const TraceName *name = &places->trace->names.items[event->name];
    ActShape shape = shape_of(places->trace, event);
    if (name->act == ACT_COUNTER)
        buffer_format(out, " = %" PRId64, (int64_t)event->detail);
    if (name->group == GROUP_FUNCTIONS || name->group == GROUP_USER)
        return;
    VEC_PUSH(out, '(');
    const Holds kinds[] = {shape.object, shape.detail};
    const uint64_t values[] = {event->object, event->detail};
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!is_worth_showing(event, kinds[i], values[i]))
            continue;
        buffer_format(out, "%s%s=", separator, labels[kinds[i]]);
        write_value(out, places, kinds[i], values[i]);
        separator = ", ";
    }
    if (*event->text) {
        buffer_format(out, "%s\"", separator);
        write_printable(out, event->text);
        VEC_PUSH(out, '"');
    }
    VEC_PUSH(out, ')');
}

void write_result(Buffer *out, const Trace *trace, const TraceEvent *event)
{
    Holds holds = shape_of(trace, event).result;
    if (!has_result(trace, event) || (holds == HOLDS_STATUS && event->result == 0))
        return;
    buffer_format(out, " = ");
    char *failure = is_failure(event->result) ? error_name(event->result) : NULL;
    if (failure)
        write_printable(out, failure);
    else
        write_value(out, NULL, holds, (uint64_t)event->result);
    free(failure);
}
