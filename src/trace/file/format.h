// The layout of a trace file, which docs/trace.md describes.
#pragma once

#include "trace/trace.h"

#define TRACE_MAGIC "honetrac"

enum {
    TRACE_VERSION = 2,
    FILE_HEADER_BYTES = 12,
    ENTRY_HEADER_BYTES = 5,
    MAX_ENTRY_BYTES = 4 << 20,
    MAX_DEPTH = 1 << 20,
    MAX_LISTED_CALLS = 128,  // of those that are open as a block starts
    CODE_BITS = 2,
};

#define MAX_TRACE_TIME ((uint64_t)1 << 60)

// A reader passes over types that it does not know.
typedef enum {
    ENTRY_START = 1,
    ENTRY_MODULE,
    ENTRY_PLACE,
    ENTRY_NAME,
    ENTRY_THREAD,
    ENTRY_EVENTS,
    ENTRY_OMITTED,
    ENTRY_LOST,
    ENTRY_PAUSE,
    ENTRY_END,
    ENTRY_CPU,
} EntryType;

// Below an event's time.
typedef enum {
    CODE_RETURN,
    CODE_CALL,
    CODE_INSTANT,
    CODE_OTHER,  // a byte follows, which is 0 for the next of these:
    CODE_UNWOUND,
    CODE_CUT,
    CODE_INTERVAL_BEGIN,
    CODE_INTERVAL_END,
    CODE_INDIRECT,  // no event: it marks the next
} StreamCode;

Error *trace_damaged(const Trace *trace, uint64_t offset);
// Reads exactly `size` bytes.
Error *trace_read_at(const Trace *trace, uint64_t offset, void *bytes, size_t size);
