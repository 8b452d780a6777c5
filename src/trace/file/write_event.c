// Packs events into a thread's block; stream.c is the inverse.
#include "trace/file/writer.h"

enum {
    NUMBER_BYTES = 10,
    MAX_NUMBERS = 8,  // in one event
};

static uint8_t *put_value(uint8_t *at, Holds holds, uint64_t value)
{
    if (holds == HOLDS_NONE)
        return at;
    if (may_be_place(holds))
        return put_number(at, value << 1 | (place_in(value) != NONE));
    int64_t rest = (int64_t)value;
    for (; rest < -0x40 || rest >= 0x40; rest >>= 7)
        *at++ = (uint8_t)rest | 0x80;
    *at = (uint8_t)rest & 0x7f;
    return at + 1;
}

static uint8_t *put_values(uint8_t *at, StreamCode code, TraceAct act, const EventValues *values)
{
    if (code == CODE_RETURN) {
        at = put_value(at, act_shapes[act].result, (uint64_t)values->result);
    } else {
        at = put_value(at, act_shapes[act].object, values->object);
        at = put_value(at, act_shapes[act].detail, values->detail);
        at = put_number(at, (uint32_t)(values->site + 1));
    }
    const char *text = values->text;
    do
        *at++ = (uint8_t)*text;
    while (*text++);
    return code == CODE_INSTANT ? put_value(at, act_shapes[act].result, (uint64_t)values->result)
                                : at;
}

size_t pack_instant(const TraceWriter *writer, uint32_t name, const EventValues *values,
                    uint8_t *bytes, size_t room)
{
    uint8_t packed[MAX_NUMBERS * NUMBER_BYTES];
    uint8_t *end = put_values(put_number(packed, name), CODE_INSTANT,
                              writer->trace.names.items[name].act, values);
    size_t size = end <= packed + room ? (size_t)(end - packed) : 0;
    memcpy(bytes, packed, size);
    return size;
}

// Any block of a flight recorder may come to be its thread's first.
static void begin_block(const TraceWriter *writer, ThreadWriter *thread, uint64_t time)
{
    size_t depth = writer->flight_bytes ? thread->open.count : 0;
    size_t listed = depth;
    while (listed > MAX_LISTED_CALLS &&
           writer->trace.names.items[thread->open.items[listed - 1]].act == ACT_FUNCTION)
        listed--;
    thread->context.count = 0;
    buffer_uleb(&thread->context, depth - listed);
    buffer_uleb(&thread->context, listed);
    for (size_t i = 0; i < listed; i++)
        buffer_uleb(&thread->context, thread->open.items[i]);
    thread->first_time = thread->time = time;
}

void writer_put_event(TraceWriter *writer, ThreadWriter *thread, StreamCode code, uint64_t time,
                      uint32_t name, const EventValues *values)
{
    if (thread->events++ == 0)
        begin_block(writer, thread, time);
    VEC_RESERVE(&thread->bytes, thread->bytes.count + MAX_NUMBERS * NUMBER_BYTES +
                                    (values && *values->text ? strlen(values->text) : 0));
    uint8_t *start = thread->bytes.items + thread->bytes.count;
    uint8_t *at = thread->is_indirect ? put_indirect_mark(start) : start;
    thread->is_indirect = false;
    at = put_number(at, (time - thread->time) << CODE_BITS | MIN(code, CODE_OTHER));
    thread->time = time;
    if (code > CODE_OTHER)
        *at++ = (uint8_t)(code - CODE_UNWOUND);
    if (code == CODE_RETURN || code == CODE_UNWOUND || code == CODE_CUT)
        name = VEC_POP(&thread->open);
    else
        at = put_number(at, name);
    if (code == CODE_CALL)
        VEC_PUSH(&thread->open, name);
    if (values)
        at = put_values(at, code, writer->trace.names.items[name].act, values);
    writer_note_bytes(writer, thread, (size_t)(at - start));
}

void thread_writer_deinit(ThreadWriter *thread)
{
    VEC_FREE(&thread->context);
    VEC_FREE(&thread->bytes);
    VEC_FREE(&thread->open);
}
