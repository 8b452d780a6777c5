#include "trace/file/stream.h"

#include "trace/file/format.h"

enum {
    MAX_OPEN_INTERVALS = 1024
};

// Nearly every number is one byte, and this is the reader's inner loop.
static inline uint64_t read_number(Cursor *in)
{
    if (in->at < in->size && in->data[in->at] < 0x80)
        return in->data[in->at++];
    return cursor_uleb(in);
}

static inline uint32_t read_index(Cursor *in, size_t count)
{
    uint64_t index = read_number(in);
    in->failed |= index >= count;
    return in->failed ? 0 : (uint32_t)index;
}

static uint64_t read_value(Stream *stream, Holds holds)
{
    Cursor *in = &stream->in;
    if (!may_be_place(holds))
        return holds == HOLDS_NONE ? 0 : (uint64_t)cursor_sleb(in);
    uint64_t value = read_number(in);
    in->failed |= value & 1 && value / 2 >= stream->trace->places.count;
    return value & 1 ? value_of_place((uint32_t)(value / 2)) : value / 2;
}

// A failed read gives name 0, which may not exist either.
static TraceAct act_of(const Stream *stream, const TraceEvent *event)
{
    return stream->in.failed ? ACT_FUNCTION : stream->trace->names.items[event->name].act;
}

static void read_arguments(Stream *stream, TraceEvent *event)
{
    event->name = read_index(&stream->in, stream->trace->names.count);
    TraceAct act = act_of(stream, event);
    if (act == ACT_FUNCTION)
        return;
    event->object = read_value(stream, act_shapes[act].object);
    event->detail = read_value(stream, act_shapes[act].detail);
    event->site = read_index(&stream->in, stream->trace->places.count + 1) - 1;
    event->text = cursor_string(&stream->in);
}

static void read_result(Stream *stream, TraceEvent *event)
{
    event->result = (int64_t)read_value(stream, act_shapes[act_of(stream, event)].result);
}

static OpenCall opened_by(const TraceEvent *event)
{
    return (OpenCall){event->time, event->object, event->detail, event->name, event->site, false};
}

static inline void describe(TraceEvent *event, TraceEventKind kind, const OpenCall *call)
{
    event->kind = kind;
    event->duration = event->time - call->time;
    event->name = call->name;
    event->site = call->site;
    event->object = call->object;
    event->detail = call->detail;
    event->began_unseen = call->began_unseen;
}

static inline void close_call(Stream *stream, TraceEvent *event, Ending ending)
{
    describe(event, EVENT_END, &VEC_POP(&stream->calls));
    event->ending = ending;
    event->depth = (uint32_t)(stream->announced = stream->calls.count);
    stream->listed = MIN(stream->listed, stream->calls.count);
}

// False for the end of a call whose name was lost with its beginning.
static inline bool read_end(Stream *stream, TraceEvent *event, StreamCode code)
{
    // Only a function goes unlisted, so nothing follows the code.
    if (stream->unlisted && stream->calls.count == stream->listed) {
        stream->unlisted--;
        return false;
    }
    stream->in.failed |= stream->calls.count == 0;
    if (stream->in.failed)
        return false;
    event->name = VEC_LAST(&stream->calls).name;
    if (code == CODE_RETURN && act_of(stream, event) != ACT_FUNCTION) {
        read_result(stream, event);
        event->text = cursor_string(&stream->in);
    }
    if (!stream->in.failed)
        close_call(stream, event,
                   code == CODE_RETURN    ? ENDED_BY_RETURN
                   : code == CODE_UNWOUND ? ENDED_BY_UNWINDING
                                          : ENDED_UNSEEN);
    return true;
}

// An end with no beginning is shown as an instant, and so is a beginning that there is no room for.
static void match_interval(Stream *stream, TraceEvent *event, StreamCode code)
{
    OpenCall *open = stream->intervals.items;
    size_t at = stream->intervals.count;
    while (code == CODE_INTERVAL_END && at > 0 && open[at - 1].name != event->name)
        at--;
    event->kind = EVENT_INSTANT;
    event->is_interval = code == CODE_INTERVAL_END ? at > 0 : at < MAX_OPEN_INTERVALS;
    if (event->is_interval && code == CODE_INTERVAL_BEGIN) {
        event->kind = EVENT_BEGIN;
        VEC_PUSH(&stream->intervals, opened_by(event));
    } else if (event->is_interval) {
        describe(event, EVENT_END, &open[at - 1]);
        memmove(open + at - 1, open + at, (stream->intervals.count-- - at) * sizeof *open);
    }
}

static inline uint64_t read_code(Cursor *in, uint64_t word)
{
    uint64_t code = word % (1 << CODE_BITS);
    return code == CODE_OTHER ? CODE_UNWOUND + cursor_uint(in, 1) : code;
}

// False if there is nothing to show for it.
static inline bool read_event(Stream *stream, TraceEvent *event)
{
    Cursor *in = &stream->in;
    uint64_t word = read_number(in);
    uint64_t code = read_code(in, word);
    if (code == CODE_INDIRECT) {
        event->is_indirect = true;
        word = read_number(in);
        code = read_code(in, word);
    }
    event->time = stream->time + (word >> CODE_BITS);
    in->failed |= event->time >= MAX_TRACE_TIME || code > CODE_INTERVAL_END;
    if (in->failed)
        return false;
    stream->time = event->time;
    if (code == CODE_RETURN || code == CODE_UNWOUND || code == CODE_CUT)
        return read_end(stream, event, (StreamCode)code);
    read_arguments(stream, event);
    if (code == CODE_INSTANT)
        read_result(stream, event);
    in->failed |= code == CODE_CALL && stream->calls.count == MAX_DEPTH;
    if (in->failed)
        return false;
    event->kind = code == CODE_CALL ? EVENT_BEGIN : EVENT_INSTANT;
    if (code == CODE_CALL) {
        VEC_PUSH(&stream->calls, opened_by(event));
        stream->announced++;
    } else if (code != CODE_INSTANT) {
        match_interval(stream, event, (StreamCode)code);
    }
    return true;
}

static void read_block_header(Stream *stream, bool is_first)
{
    Cursor *in = &stream->in;
    for (int i = 0; i < 4; i++)  // known from the index
        cursor_uleb(in);
    uint64_t unlisted = cursor_uleb(in);
    uint32_t listed = read_index(in, MAX_DEPTH + 1);
    for (uint32_t i = 0; i < listed; i++) {
        uint32_t name = read_index(in, stream->trace->names.count);
        if (is_first && !in->failed)
            VEC_PUSH(&stream->calls, {stream->time, 0, 0, name, NONE, true});
    }
    if (is_first) {
        stream->listed = stream->calls.count;
        stream->unlisted = unlisted;
    }
}

static bool load_block(Stream *stream)
{
    const TraceThread *thread = &stream->trace->threads.items[stream->thread];
    if (stream->next_block == thread->blocks.count)
        return false;
    const TraceBlock *block = &thread->blocks.items[stream->next_block++];
    VEC_RESERVE(&stream->bytes, block->size + 1);
    stream->error = trace_read_at(stream->trace, block->offset, stream->bytes.items, block->size);
    stream->in = cursor_over(stream->bytes.items, stream->error ? 0 : block->size, block->offset);
    stream->time = MAX(stream->time, block->time);
    read_block_header(stream, stream->next_block == 1);
    return true;
}

static void stop_at_failure(Stream *stream)
{
    const TraceThread *thread = &stream->trace->threads.items[stream->thread];
    if (!stream->error && !thread->blocks.items[stream->next_block - 1].is_cut)
        stream->error = trace_damaged(stream->trace, stream->in.base - ENTRY_HEADER_BYTES);
    stream->in = (Cursor){0};
}

static bool close_the_rest(Stream *stream, TraceEvent *event)
{
    event->time = stream->time =
        MAX(stream->time, stream->trace->threads.items[stream->thread].end);
    if (stream->calls.count) {
        close_call(stream, event, ENDED_UNSEEN);
        return true;
    }
    if (!stream->intervals.count)
        return false;
    describe(event, EVENT_END, &VEC_POP(&stream->intervals));
    event->ending = ENDED_UNSEEN;
    event->is_interval = true;
    return true;
}

bool stream_next(Stream *stream, TraceEvent *event)
{
    while (!stream->error) {
        *event = (TraceEvent){stream->time, .thread = stream->thread,
                              .depth = (uint32_t)stream->announced, .site = NONE, .text = ""};
        if (stream->announced < stream->calls.count) {
            describe(event, EVENT_BEGIN, &stream->calls.items[stream->announced++]);
            return true;
        }
        if (stream->in.failed) {
            stop_at_failure(stream);
        } else if (stream->in.at < stream->in.size) {
            if (read_event(stream, event) && !stream->in.failed)
                return true;
        } else if (!load_block(stream)) {
            return close_the_rest(stream, event);
        }
    }
    return false;
}

void stream_deinit(Stream *stream)
{
    VEC_FREE(&stream->bytes);
    VEC_FREE(&stream->calls);
    VEC_FREE(&stream->intervals);
    error_destroy(stream->error);
    *stream = (Stream){0};
}
