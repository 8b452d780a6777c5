// The rows of a trace's timeline, built in one pass and in bounded memory. When there are too many
// spans, the resolution doubles, and neighbours that fit within it together become one.
#pragma once

#include "base/map.h"

// In the order of a thread's rows.
#define LANE_KINDS(X) \
    X(LOCK, "lock") \
    X(IO, "io") \
    X(OTHER, "other") \
    X(USER, "user") \
    X(COUNTER, "counter") \
    X(CALL, "call")

typedef enum {
#define X(name, key) LANE_##name,
    LANE_KINDS(X)
#undef X
} LaneKind;

// One that stands for several has the name and the details of the longest.
typedef struct {
    uint64_t start, end;
    uint64_t count, longest;
    int64_t value;  // the bytes moved, a counter's value, or how long the holder had the lock
    uint32_t name;
    uint32_t holder;  // or NONE
    uint32_t remark;  // the name of where that took the lock, or of an error; or NONE
} LaneSpan;

typedef struct {
    uint64_t key;  // orders lanes by the next three
    uint32_t thread, depth;
    LaneKind kind;
    VEC(LaneSpan) spans;  // in order; they do not overlap
} Lane;

// A zeroed one is empty.
typedef struct {
    VEC(Lane) lanes;
    uint64_t resolution;
    uint64_t added;
    size_t span_count;
    Map numbers;
} Lanes;

// The pointer lasts until the next call.
Lane *lanes_find(Lanes *lanes, uint32_t thread, LaneKind kind, uint32_t depth);
// A lane's spans come in the order of their ends. Those that overlap are merged.
void lanes_add(Lanes *lanes, Lane *lane, LaneSpan span);
void lanes_deinit(Lanes *lanes);
