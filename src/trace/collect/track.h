// Turns one thread's raw records into well-nested calls, and throttles them.
//
// Probes leave return addresses alone, so a call that is left by an exception or a longjmp has no
// exit. Each record carries the stack pointer instead: once that is above a call's, the call is
// over. A call is written only when it has lasted long enough, or something within it is written.
#pragma once

#include "trace/collect/callers.h"
#include "trace/collect/catalog.h"
#include "trace/file/writer.h"

// Taking and releasing a free lock gives the same record again and again, and so the same bytes.
typedef struct {
    Arguments arguments;
    uint32_t what, size;
    uint8_t bytes[24];  // that follow the time
} KnownEvent;

enum {
    KNOWN_EVENT_BITS = 10
};

// What all threads share.
typedef struct {
    TraceWriter writer;
    Catalog catalog;
    Climber climber;
    const TraceSettings *settings;
    uint64_t dropped;  // by the collector itself
    KnownEvent known[1 << KNOWN_EVENT_BITS];
} Recorder;

static inline KnownEvent *known_event(Recorder *recorder, const Arguments *arguments)
{
    uint64_t hash = (arguments->site << 20 ^ arguments->object) * 0x9e3779b97f4a7c15U;
    return &recorder->known[hash >> (64 - KNOWN_EVENT_BITS)];
}

typedef struct {
    uint64_t height;  // on the stack
    uint64_t time;
    uint32_t name;
    uint32_t function;  // or NONE
    bool is_written, is_indirect;
    EventValues values;  // unless it is a function
} TrackFrame;

// Set `out.thread` in a zeroed one.
typedef struct {
    ThreadWriter out;
    VEC(TrackFrame) frames;
    size_t settled;  // how many of them are written, or never will be
    uint64_t time;
    size_t pauses_seen;
    uint64_t signal_stack, signal_stack_size;
    uint64_t wait_end;  // if such a wait is open, the latest that it is thought to end; else 0
    bool has_records;
    double next_allowed;  // by the limit on the rate
} Track;

// The stack for signals may lie anywhere, and counts as deeper than all the rest.
static inline uint64_t height_of(const Track *track, uint64_t stack)
{
    return stack - track->signal_stack < track->signal_stack_size ? stack - track->signal_stack
                                                                  : stack + ((uint64_t)1 << 48);
}

// A call lies just below its caller's frame. One that is deeper was made by something unrecorded,
// which matters once that may be a function that was asked for.
static inline bool is_indirect_call(const Catalog *catalog, const TrackFrame *caller,
                                    uint64_t height)
{
    return catalog->muted.count > 1 && caller->function != NONE &&
           caller->height - height > catalog->functions.items[caller->function].frame_bytes;
}

// Leaves the values, which take time to clear.
static inline void frame_begin(TrackFrame *frame, uint64_t height, uint64_t time, uint32_t name,
                               uint32_t function, bool is_written, bool is_indirect)
{
    frame->height = height;
    frame->time = time;
    frame->name = name;
    frame->function = function;
    frame->is_written = is_written;
    frame->is_indirect = is_indirect;
}

// A record holds only the low bits of its time, so that is counted back from now.
typedef struct {
    uint64_t ticks, ns, scale;
} RecordClock;

static inline uint64_t record_time(RecordClock now, uint64_t stamp, uint32_t time_low)
{
    const unsigned spare_bits = 32 - STAMP_TIME_BITS;
    int64_t age = (int64_t)((now.ticks - (stamp << 32 | time_low)) << spare_bits);
    uint64_t ns =
        (uint64_t)((unsigned __int128)(uint64_t)MAX(age, 0) * (now.scale << (32 - spare_bits)) >>
                   64);
    return now.ns - MIN(ns, now.ns);
}

// Takes as many plain entries, exits and known events as come first, perhaps none. `count` and
// the result are in units of a Record.
size_t track_add_calls(Recorder *recorder, Track *track, const Record *records, size_t count,
                       RecordClock clock);
// Takes any record. `what` was read from the record, and `size` is right for it.
void track_add(Recorder *recorder, Track *track, const Record *record, uint32_t what, uint32_t size,
               uint64_t time);
// For a wait on a futex that the collector saw, and the thread did not record. It begins no earlier
// than the last record, and the second ends it if it is still open.
void track_begin_wait(Recorder *recorder, Track *track, uint64_t time, const EventValues *values);
void track_end_wait(Recorder *recorder, Track *track, uint64_t time);
// Writes the calls that have been open for long enough by this time.
void track_settle(Recorder *recorder, Track *track, uint64_t time);
// Ends all open calls, and releases the track.
void track_finish(Recorder *recorder, Track *track, uint64_t time);
