#include "trace/collect/track.h"

enum {
    BURST_NS = 100000000,  // a thread may use this much of its rate at once
};

static void omit(Recorder *recorder, uint32_t name, Omission why)
{
    recorder->writer.trace.names.items[name].omitted[why]++;
}

static bool is_within_rate(uint64_t rate, Track *track, uint64_t time)
{
    double next = MAX(track->next_allowed, (double)time - BURST_NS);
    if (next > (double)time)
        return false;
    track->next_allowed = next + 1e9 / (double)rate;
    return true;
}

// Counts the call if it is not to be written.
static inline bool admit(Recorder *recorder, Track *track, uint32_t name, uint64_t time)
{
    const TraceSettings *settings = recorder->settings;
    if (settings->max_bytes && recorder->writer.size >= settings->max_bytes) {
        omit(recorder, name, OMITTED_SIZE);
        return false;
    }
    if (settings->max_rate && !is_within_rate(settings->max_rate, track, time)) {
        omit(recorder, name, OMITTED_RATE);
        return false;
    }
    return true;
}

static inline void settle(Recorder *recorder, Track *track, size_t count)
{
    for (; track->settled < count; track->settled++) {
        TrackFrame *frame = &track->frames.items[track->settled];
        frame->is_written = admit(recorder, track, frame->name, frame->time);
        track->out.is_indirect = frame->is_written && frame->is_indirect;
        if (frame->is_written)
            writer_put_event(&recorder->writer, &track->out, CODE_CALL, frame->time, frame->name,
                             frame->function == NONE ? &frame->values : NULL);
    }
}

static inline void end_call(Recorder *recorder, Track *track, StreamCode code, uint64_t time,
                            const EventValues *values)
{
    const TrackFrame *frame = &VEC_LAST(&track->frames);
    track->time = MAX(track->time, time);
    if (track->settled < track->frames.count) {
        if (track->time - frame->time < recorder->settings->min_duration_ns)
            omit(recorder, frame->name, OMITTED_SHORT);
        else
            settle(recorder, track, track->frames.count);
    }
    if (frame->is_written)
        writer_put_event(&recorder->writer, &track->out, code, track->time, NONE, values);
    track->frames.count--;
    track->settled = MIN(track->settled, track->frames.count);
}

static void cut_all(Recorder *recorder, Track *track, uint64_t time)
{
    while (track->frames.count)
        end_call(recorder, track, CODE_CUT, time, NULL);
}

// No exit is recorded in a pause, or once a function is muted, so its call has to end there.
static inline void cut_unwatched(Recorder *recorder, Track *track, uint64_t time)
{
    const Trace *trace = &recorder->writer.trace;
    const FunctionState *functions = recorder->catalog.functions.items;
    while (track->pauses_seen < trace->pauses.count &&
           trace->pauses.items[track->pauses_seen].start < time)
        cut_all(recorder, track, trace->pauses.items[track->pauses_seen++].start);
    while (track->frames.count && VEC_LAST(&track->frames).function != NONE &&
           functions[VEC_LAST(&track->frames).function].muted_at < time)
        end_call(recorder, track, CODE_CUT, functions[VEC_LAST(&track->frames).function].muted_at,
                 NULL);
}

static inline void unwind_below(Recorder *recorder, Track *track, uint64_t height)
{
    while (track->frames.count && VEC_LAST(&track->frames).height < height)
        end_call(recorder, track, CODE_UNWOUND, track->time, NULL);
}

static inline bool is_indirect_here(const Recorder *recorder, const Track *track, uint64_t height)
{
    return track->frames.count &&
           is_indirect_call(&recorder->catalog, &VEC_LAST(&track->frames), height);
}

// NULL if calls are nested too deeply.
static inline TrackFrame *begin_call(Recorder *recorder, Track *track, uint64_t height,
                                     uint32_t name, uint32_t function)
{
    unwind_below(recorder, track, height + 1);
    if (track->frames.count == MAX_DEPTH) {
        recorder->dropped += 2;
        return NULL;
    }
    VEC_RESERVE(&track->frames, track->frames.count + 1);
    bool is_indirect = is_indirect_here(recorder, track, height);
    TrackFrame *frame = &track->frames.items[track->frames.count++];
    frame_begin(frame, height, track->time, name, function, false, is_indirect);
    return frame;
}

// The call may have begun before a fork, or in a pause.
static inline bool is_returning(Recorder *recorder, Track *track, uint64_t height, uint32_t name)
{
    unwind_below(recorder, track, height);
    return track->frames.count && VEC_LAST(&track->frames).height == height &&
           VEC_LAST(&track->frames).name == name;
}

// What follows a record's header, in a copy: the traced program can write to the record at any
// time.
typedef struct {
    Arguments arguments;
    union {
        char text[MAX_RECORD_TEXT + 1];
        uint64_t words[MAX_RECORD_TEXT / WORD_BYTES];
    };
    size_t word_count;  // 0 if it has text
    Recorder *recorder;
} Body;

// Tells the program, which can then go past that site by itself.
static uint32_t teach_site(Recorder *recorder, uint64_t word, bool is_checked)
{
    uint32_t site = place_in(catalog_place(&recorder->catalog, word));
    SiteFacts facts = site == NONE ? (SiteFacts){0} : facts_of_site(&recorder->climber, site);
    uint64_t size = MIN(facts.frame_bytes / WORD_BYTES, DEAD_END);
    size = !facts.is_return && !is_checked ? DEAD_END
           : !facts.is_of_runtime          ? 0
           : size                          ? size
                                           : DEAD_END;
    if (site != NONE && !(word & CLIMB_BITS))
        __atomic_store_n(&recorder->catalog.session->climbs[climb_slot(word)],
                         word | size << CLIMB_SHIFT, __ATOMIC_RELAXED);
    return site;
}

static uint32_t word_of_body(void *context, size_t index)
{
    const Body *body = context;
    for (size_t i = 1; i < body->word_count; i++)
        if ((body->words[i] & CLIMB_BITS) >> CLIMB_SHIFT == index + 1)
            return teach_site(body->recorder, body->words[i] & ~CLIMB_BITS, false);
    return NONE;
}

static EventValues values_of(Recorder *recorder, Body *body, TraceAct act)
{
    Catalog *catalog = &recorder->catalog;
    const Arguments *arguments = &body->arguments;
    EventValues values = {arguments->object, arguments->detail, arguments->result,
                          place_in(catalog_place(catalog, arguments->site)), ""};
    uint32_t own = body->word_count
                       ? climb_from(&recorder->climber, teach_site(recorder, body->words[0], true),
                                    word_of_body, body)
                       : NONE;
    values.site = own == NONE ? values.site : own;
    if (may_be_place(act_shapes[act].object))
        values.object = catalog_place(catalog, values.object);
    if (may_be_place(act_shapes[act].detail))
        values.detail = catalog_place(catalog, values.detail);
    return values;
}

static void remember(Recorder *recorder, LibraryCall call, const Arguments *arguments,
                     uint32_t name, const EventValues *values)
{
    KnownEvent *known = known_event(recorder, arguments);
    known->arguments = *arguments;
    known->size = pack_instant(&recorder->writer, name, values, known->bytes, sizeof known->bytes);
    known->what = known->size ? library_what(RECORD_INSTANT, call, CALL_RECORD_BYTES) : 0;
}

static void add_library_call(Recorder *recorder, Track *track, uint32_t kind, LibraryCall call,
                             uint64_t height, Body *body)
{
    const Arguments *arguments = &body->arguments;
    const char *text = body->word_count ? "" : body->text;
    const LibraryCallInfo *info = &library_calls[call];
    uint32_t name = catalog_name(&recorder->catalog, call, text);
    if (kind == RECORD_RETURN) {
        if (is_returning(recorder, track, height, name))
            end_call(recorder, track, CODE_RETURN, track->time,
                     &(EventValues){.result = arguments->result, .text = text});
        return;
    }
    bool may_be_short = recorder->settings->min_duration_ns && info->group != GROUP_PROCESS &&
                        info->group != GROUP_USER;
    if (kind == RECORD_INSTANT && may_be_short) {
        omit(recorder, name, OMITTED_SHORT);
        return;
    }
    EventValues values = values_of(recorder, body, info->act);
    // Text does not outlast its record, so only what is written at once can have any.
    values.text = may_be_short || info->group == GROUP_USER ? "" : text;
    TrackFrame *frame =
        kind == RECORD_CALL ? begin_call(recorder, track, height, name, NONE) : NULL;
    if (frame)
        frame->values = values;
    if (kind == RECORD_INSTANT)
        unwind_below(recorder, track, height + 1);
    if (kind == RECORD_INSTANT && info->group == GROUP_SYNC && !*text)
        remember(recorder, call, arguments, name, &values);
    if (!may_be_short)
        settle(recorder, track, track->frames.count);
    StreamCode code = call == CALL_begin ? CODE_INTERVAL_BEGIN
                      : call == CALL_end ? CODE_INTERVAL_END
                                         : CODE_INSTANT;
    if (kind != RECORD_INSTANT || !admit(recorder, track, name, track->time))
        return;
    track->out.is_indirect = is_indirect_here(recorder, track, height);
    writer_put_event(&recorder->writer, &track->out, code, track->time, name, &values);
}

static void add_long_record(Recorder *recorder, Track *track, const Record *record, uint32_t what,
                            uint32_t size, uint64_t height)
{
    Body body;
    size_t length = size - CALL_RECORD_BYTES;
    memcpy(&body, record + 1, sizeof body.arguments + length);
    body.text[length] = '\0';
    body.recorder = recorder;
    uint32_t kind = what >> RECORD_KIND_SHIFT;
    LibraryCall call = what % (1 << LIBRARY_SIZE_SHIFT);
    if (kind == RECORD_SIGNAL_STACK) {
        track->signal_stack = body.arguments.object;
        track->signal_stack_size = body.arguments.detail;
    } else if (call < LIBRARY_CALL_COUNT) {
        bool has_words = call == CALL_futex || library_calls[call].group == GROUP_MEMORY;
        body.word_count = has_words ? length / WORD_BYTES : 0;
        add_library_call(recorder, track, kind, call, height, &body);
    }
}

void track_begin_wait(Recorder *recorder, Track *track, uint64_t time, const EventValues *values)
{
    cut_unwatched(recorder, track, time);
    track->time = MAX(track->time, time);
    TrackFrame *frame = begin_call(recorder, track, 0,
                                   catalog_name(&recorder->catalog, CALL_futex_sampled, ""), NONE);
    if (frame)
        frame->values = *values;
    track->wait_end = frame ? UINT64_MAX : 0;
}

void track_end_wait(Recorder *recorder, Track *track, uint64_t time)
{
    time = MIN(time, track->wait_end);
    track->wait_end = 0;
    cut_unwatched(recorder, track, time);
    if (track->frames.count && VEC_LAST(&track->frames).height == 0)
        end_call(recorder, track, CODE_RETURN, time, &(EventValues){.text = ""});
}

// A summary of memory must know of a new program, even if the call of exec is not traced.
static void restart(Recorder *recorder, Track *track)
{
    bool is_in_exec = track->frames.count &&
                      VEC_LAST(&track->frames).name == recorder->catalog.library_names[CALL_exec];
    EventValues none = {.site = NONE, .text = ""};
    if (is_in_exec)
        end_call(recorder, track, CODE_RETURN, track->time, &none);
    cut_all(recorder, track, track->time);
    if (!is_in_exec && track->has_records && recorder->catalog.session->is_enabled[CALL_malloc])
        writer_put_event(&recorder->writer, &track->out, CODE_INSTANT, track->time,
                         catalog_name(&recorder->catalog, CALL_exec, ""), &none);
    track->signal_stack_size = 0;
}

void track_add(Recorder *recorder, Track *track, const Record *record, uint32_t what, uint32_t size,
               uint64_t time)
{
    Catalog *catalog = &recorder->catalog;
    uint32_t kind = what >> RECORD_KIND_SHIFT;
    uint32_t number = what % MAX_TRACED_FUNCTIONS;
    uint64_t height = height_of(track, record->stamp >> STAMP_TIME_BITS);
    cut_unwatched(recorder, track, time);
    track->time = MAX(track->time, time);
    if (kind == RECORD_ENTER && number < catalog->functions.count) {
        begin_call(recorder, track, height, catalog_note_call(catalog, number, time), number);
        if (!recorder->settings->min_duration_ns)
            settle(recorder, track, track->frames.count);
    } else if (kind == RECORD_EXIT && number < catalog->functions.count) {
        if (is_returning(recorder, track, height, catalog->functions.items[number].name))
            end_call(recorder, track, CODE_RETURN, time, NULL);
    } else if (kind >= RECORD_CALL) {
        add_long_record(recorder, track, record, what, size, height);
        track->has_records = true;
    } else if (kind == RECORD_UNWOUND) {
        unwind_below(recorder, track, height);
    } else if (kind == RECORD_RESTART) {
        restart(recorder, track);
    }
}

void track_settle(Recorder *recorder, Track *track, uint64_t time)
{
    cut_unwatched(recorder, track, time);
    size_t count = track->settled;
    while (count < track->frames.count &&
           track->frames.items[count].time + recorder->settings->min_duration_ns <= time)
        count++;
    settle(recorder, track, count);
}

void track_finish(Recorder *recorder, Track *track, uint64_t time)
{
    cut_unwatched(recorder, track, time);
    cut_all(recorder, track, time);
    writer_end_block(&recorder->writer, &track->out);
    thread_writer_deinit(&track->out);
    VEC_FREE(&track->frames);
}
