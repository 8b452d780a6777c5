// Turns one thread's raw records into well-nested calls, and throttles them.
//
// Probes leave return addresses alone, so a call that is left by an exception or a longjmp has no
// exit. Each record carries the stack pointer instead: once that is above a call's, the call is
// over. A call is written only when it has lasted long enough, or something within it is written.
#pragma once

#include "trace/catalog.h"
#include "trace/writer.h"

// What all threads share.
typedef struct {
    TraceWriter writer;
    Catalog catalog;
    const TraceSettings *settings;
    uint64_t dropped;  // by the collector itself
} Recorder;

typedef struct {
    uint64_t height;  // on the stack
    uint64_t time;
    uint32_t name;
    uint32_t function;  // or NONE
    bool is_written;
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
    double next_allowed;  // by the limit on the rate
} Track;

// `what` was read from the record, and `size` is right for it.
void track_add(Recorder *recorder, Track *track, const Record *record, uint32_t what, uint32_t size,
               uint64_t time);
// Writes the calls that have been open for long enough by this time.
void track_settle(Recorder *recorder, Track *track, uint64_t time);
// Ends all open calls, and releases the track.
void track_finish(Recorder *recorder, Track *track, uint64_t time);
