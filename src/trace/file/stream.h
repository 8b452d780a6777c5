// Decodes the blocks of one thread.
#pragma once

#include "base/buffer.h"
#include "trace/file/reader.h"

typedef struct {
    uint64_t time, object, detail;
    uint32_t name, site;
    bool began_unseen;
} OpenCall;

// Set `trace` and `thread` in a zeroed one.
typedef struct {
    const Trace *trace;
    uint32_t thread;
    size_t next_block;
    Buffer bytes;
    Cursor in;
    uint64_t time;
    VEC(OpenCall) calls, intervals;
    size_t announced;   // of `calls`; the rest were open as the first block began
    size_t listed;      // how many of those are still open
    uint64_t unlisted;  // and how many more, within them, have no name
    Error *error;       // for the caller to take
} Stream;

// False at the end, or after an error.
bool stream_next(Stream *stream, TraceEvent *event);
void stream_deinit(Stream *stream);
