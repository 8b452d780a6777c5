// What to record, and how much of it.
#pragma once

#include "base/error.h"
#include "runtime/trace/events.h"

enum {
    DEFAULT_MUTE_RATE = 100000,
    DEFAULT_BUFFER_BYTES = 32 << 20,
    MIN_BUFFER_BYTES = 64 << 10,
    MAX_BUFFER_BYTES = 1 << 30,
};

// A limit of 0 is none.
typedef struct {
    bool is_enabled[LIBRARY_CALL_COUNT];
    uint64_t min_duration_ns;
    uint64_t max_rate;      // calls a second in each thread
    uint64_t max_bytes;     // of the file
    uint64_t flight_bytes;  // keep only the last so many
    uint64_t mute_rate;     // calls a second of one function
    uint64_t buffer_bytes;
    bool never_waits, starts_paused;
} TraceSettings;

typedef struct {
    const char *name;
    uint8_t group, act;
} LibraryCallInfo;

extern const LibraryCallInfo library_calls[LIBRARY_CALL_COUNT];

// Turns on or off a group, or the calls that match a glob. False if it names nothing.
bool settings_switch(TraceSettings *settings, const char *pattern, bool is_on);
bool settings_use_group(const TraceSettings *settings, TraceGroup group);
