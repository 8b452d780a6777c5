// The collector must keep up with a thread that does nothing but call, return and lock. This does
// what track.c and write_event.c would for a run of such records, with all of its state in
// registers, and stops at the first that needs more.
#include "trace/collect/track.h"

enum {
    MAX_CALL_BYTES = 17,  // a mark, a time and a name
    MAX_RUN = 256,
    CALL_UNITS = CALL_RECORD_BYTES / RECORD_BYTES,
};

typedef struct {
    TrackFrame *frames;
    size_t depth;
    size_t floor;  // no call from here up is of a muted function
    uint64_t time, time_limit;
    uint32_t *open;
    uint8_t *at;
    uint64_t written_time;
    uint32_t events;
} Run;

static inline bool may_go_on(Run *run, const FunctionState *functions)
{
    if (run->depth > run->floor || run->depth == 0)
        return true;
    run->floor = run->depth - 1;
    uint32_t function = run->frames[run->floor].function;
    return function == NONE || functions[function].muted_at == UINT64_MAX;
}

static inline void put_time(Run *run, StreamCode code)
{
    run->at = put_number(run->at, (run->time - run->written_time) << CODE_BITS | code);
    run->written_time = run->time;
    run->events++;
}

static inline bool put_known(Recorder *recorder, Run *run, const Record *record, uint32_t what,
                             uint64_t time, bool is_indirect)
{
    const Arguments *arguments = (const Arguments *)(record + 1);
    const KnownEvent *known = known_event(recorder, arguments);
    if (known->what != what || memcmp(&known->arguments, arguments, sizeof *arguments) != 0)
        return false;
    run->time = MAX(run->time, time);
    run->at = is_indirect ? put_indirect_mark(run->at) : run->at;
    put_time(run, CODE_INSTANT);
    memcpy(run->at, known->bytes, sizeof known->bytes);
    run->at += known->size;
    return true;
}

// A constant `writes` gives two loops. One writes each call as it begins; the other none.
static inline __attribute__((always_inline)) size_t take_run(Recorder *recorder, Track *track,
                                                             Run *run, const Record *records,
                                                             size_t count, RecordClock clock,
                                                             bool writes)
{
    FunctionState *functions = recorder->catalog.functions.items;
    const size_t function_count = recorder->catalog.functions.count;
    const uint32_t mute_calls = recorder->catalog.mute_calls;
    size_t taken = 0;
    for (; taken < count && may_go_on(run, functions); taken++) {
        uint64_t stamp = __atomic_load_n(&records[taken].stamp, __ATOMIC_ACQUIRE);
        uint32_t what = __atomic_load_n(&records[taken].what, __ATOMIC_RELAXED);
        uint32_t number = what % MAX_TRACED_FUNCTIONS;
        uint64_t time = record_time(clock, stamp, records[taken].time_low);
        uint64_t height = height_of(track, stamp >> STAMP_TIME_BITS);
        TrackFrame *above = &run->frames[run->depth];
        if (!stamp || time > run->time_limit)
            break;
        if (writes && what >> RECORD_KIND_SHIFT == RECORD_INSTANT) {
            if (count - taken < CALL_UNITS || (run->depth && above[-1].height <= height) ||
                !put_known(recorder, run, &records[taken], what, time,
                           run->depth && is_indirect_call(&recorder->catalog, above - 1, height)))
                break;
            taken += CALL_UNITS - 1;
            continue;
        }
        if (number >= function_count)
            break;
        FunctionState *function = &functions[number];
        if (what >> RECORD_KIND_SHIFT == RECORD_ENTER) {
            if ((run->depth && above[-1].height <= height) || function->name == NONE ||
                function->calls + 1 == mute_calls || function->muted_at != UINT64_MAX)
                break;
            function->calls++;
            run->time = MAX(run->time, time);
            bool is_indirect =
                run->depth && is_indirect_call(&recorder->catalog, above - 1, height);
            frame_begin(above, height, run->time, function->name, number, writes, is_indirect);
            run->depth++;
            if (writes) {
                *run->open++ = function->name;
                run->at = is_indirect ? put_indirect_mark(run->at) : run->at;
                put_time(run, CODE_CALL);
                run->at = put_number(run->at, function->name);
            }
            continue;
        }
        if (what >> RECORD_KIND_SHIFT != RECORD_EXIT || !run->depth || above[-1].height != height ||
            above[-1].function != number || above[-1].is_written != writes)
            break;
        time = MAX(run->time, time);
        if (!writes && (run->depth <= track->settled ||
                        time - above[-1].time >= recorder->settings->min_duration_ns))
            break;
        run->time = time;
        run->depth--;
        if (writes) {
            run->open--;
            put_time(run, CODE_RETURN);
        } else {
            recorder->writer.trace.names.items[function->name].omitted[OMITTED_SHORT]++;
        }
    }
    return taken;
}

static inline size_t write_run(Recorder *recorder, Track *track, Run *run, const Record *records,
                               size_t count, RecordClock clock)
{
    const TraceSettings *settings = recorder->settings;
    TraceWriter *writer = &recorder->writer;
    ThreadWriter *out = &track->out;
    if (!out->events || settings->max_rate ||
        (settings->max_bytes && writer->size + count * MAX_CALL_BYTES >= settings->max_bytes))
        return 0;
    count = MIN(count, writer_block_bytes(writer) / MAX_CALL_BYTES);
    VEC_RESERVE(&out->bytes, out->bytes.count + count * MAX_CALL_BYTES);
    VEC_RESERVE(&out->open, out->open.count + count);
    uint8_t *start = run->at = out->bytes.items + out->bytes.count;
    run->open = out->open.items + out->open.count;
    run->written_time = out->time;
    size_t taken = take_run(recorder, track, run, records, count, clock, true);
    track->settled = run->depth;
    out->open.count = (size_t)(run->open - out->open.items);
    out->time = run->written_time;
    out->events += run->events;
    writer_note_bytes(writer, out, (size_t)(run->at - start));
    return taken;
}

size_t track_add_calls(Recorder *recorder, Track *track, const Record *records, size_t count,
                       RecordClock clock)
{
    const Trace *trace = &recorder->writer.trace;
    count = MIN(count, MIN(MAX_DEPTH - track->frames.count, MAX_RUN));
    VEC_RESERVE(&track->frames, track->frames.count + count);
    Run run = {track->frames.items, track->frames.count, track->frames.count, track->time,
               .time_limit = track->pauses_seen < trace->pauses.count
                                 ? trace->pauses.items[track->pauses_seen].start
                                 : UINT64_MAX};
    size_t taken = recorder->settings->min_duration_ns
                       ? take_run(recorder, track, &run, records, count, clock, false)
                       : write_run(recorder, track, &run, records, count, clock);
    track->frames.count = run.depth;
    track->time = run.time;
    return taken;
}
