// All that a trace file says, apart from its events: reader.h streams those. Times are nanoseconds
// from the start of the trace, on one clock for all threads and processes.
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "base/vec.h"
#include "runtime/trace/events.h"

#define DEFAULT_TRACE "hone.trace"

// Why a call was counted but not recorded. Trace files hold these in this order.
#define TRACE_OMISSIONS(X) \
    X(MUTED, "muted", "their functions were muted, as too frequent (see --mute-rate)") \
    X(SHORT, "too_short", "they were shorter than --min-duration") \
    X(RATE, "over_rate", "they were over --max-rate") \
    X(SIZE, "over_size", "the file had reached --max-size")

typedef enum {
#define X(omission, key, text) OMITTED_##omission,
    TRACE_OMISSIONS(X)
#undef X
    OMISSION_COUNT
} Omission;

// A function, a library call, or one of the user's names.
typedef struct {
    char *text;
    uint8_t group, act;
    uint32_t place;  // of a function; else NONE
    uint64_t omitted[OMISSION_COUNT];
} TraceName;

typedef struct {
    char *path;
    char *build_id;  // in hex; if it has none, its size and time, or ""
} TraceModule;

// A function, a call site's return address, or a variable.
typedef struct {
    uint32_t module;
    uint64_t address;  // in the original file
} TracePlace;

typedef struct {
    uint64_t offset, time;
    uint32_t size;
    bool is_cut;
} TraceBlock;

enum {
    HEAP_LACKS_FREES = 1,
    HEAP_LACKS_NEW = 2,
};

// How long a thread had had a CPU by some time, and how long it had waited for one.
typedef struct {
    uint64_t time, running_ns, ready_ns;
} CpuReading;

// A thread keeps its entry through exec.
typedef struct {
    uint32_t pid, tid;
    char *name;
    uint64_t start, end;
    uint64_t cpu_ns;  // 0 if not known
    uint64_t events;
    VEC(TraceBlock) blocks;
    VEC(CpuReading) readings;  // by time
} TraceThread;

typedef struct {
    uint64_t start, end;
} TracePause;

typedef struct {
    char *path;
    int fd;

    StringVec command;
    uint64_t wall_clock;  // at the start, in nanoseconds since 1970
    uint64_t duration;
    int status;       // the command's, as a shell gives it; -1 if not known
    int signal;       // that killed it, or 0
    uint32_t victim;  // the first child process that was seen to crash or be killed
    int victim_signal;
    unsigned heap_gaps;
    bool marks_indirect_calls;  // as files of version 1 do not
    bool is_cut;                // the file lacks its end

    VEC(TraceName) names;
    VEC(TraceModule) modules;
    VEC(TracePlace) places;
    VEC(TraceThread) threads;
    VEC(TracePause) pauses;

    uint64_t events;       // a call that takes time is two
    uint64_t dropped;      // events that found no room in the shared buffers
    uint64_t overwritten;  // events that a flight recorder no longer holds
} Trace;

// Release `trace` even after an error.
Error *trace_open(const char *path, Trace *trace);
// The same for a descriptor, which it takes over.
Error *trace_open_descriptor(const char *path, int fd, Trace *trace);
void trace_close(Trace *trace);

// As a TraceModule holds it. The caller frees it.
char *identity_of_file(const char *path);
uint64_t name_omitted(const TraceName *name);
uint64_t trace_omitted(const Trace *trace, Omission omission);

// What an event's `object`, `detail` or `result` is.
typedef enum {
    HOLDS_NONE,
    HOLDS_STATUS,  // 0, or a negated errno
    HOLDS_NUMBER,  // or a negated errno
    HOLDS_ADDRESS,
    HOLDS_SIZE,
    HOLDS_VALUE,
    HOLDS_FD,
    HOLDS_PEER,   // another descriptor
    HOLDS_OWNER,  // a thread's id, or 0
    // These may be places: see place_in.
    HOLDS_LOCK,
    HOLDS_MUTEX,
    HOLDS_ROUTINE,
} Holds;

typedef struct {
    uint8_t object, detail, result;
} ActShape;

extern const ActShape act_shapes[TRACE_ACT_COUNT];
extern const char *const group_names[TRACE_GROUP_COUNT];

static inline bool may_be_place(Holds holds)
{
    return holds >= HOLDS_LOCK;
}

static inline uint64_t value_of_place(uint32_t place)
{
    return (uint64_t)1 << 63 | place;
}

// The index of a place, or NONE if the value is a run-time address outside every file.
static inline uint32_t place_in(uint64_t value)
{
    return value >> 63 ? (uint32_t)value : NONE;
}

static inline bool is_failure(int64_t result)
{
    return result < 0 && result > -4096;
}
