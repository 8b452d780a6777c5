// Walks a thread's stack by the unwind tables, and by frame pointers through code that has none.
#pragma once

#include "recording/unwind/call_checker.h"
#include "recording/unwind/stack_memory.h"

typedef enum {
    WAY_UNSEEN,
    WAY_ROW,
    WAY_SIGNAL_ROW,
    WAY_ROOT,
    WAY_STUB,  // no row in a file that has others: a leaf here has probably pushed nothing
    WAY_FRAME_POINTER,
} WayKind;

// How to get from a frame of the recording to its caller.
typedef struct {
    uint32_t rules;     // where they start: the CFA's, then one for each of `columns`
    uint32_t columns;   // a bit for each that the row changes
    uint32_t function;  // the low bits of its address
    WayKind kind;
} Way;

typedef struct {
    Binaries binaries;
    CallChecker calls;
    VEC(Rule) rules;
    Map rules_by_hash;
    VEC(Way) ways;  // by frame
} Unwinder;

typedef struct {
    uint64_t cfa;  // the address just above its part of the stack; 0 if unknown
    uint64_t return_address;
    uint32_t function, frame;
} Activation;

typedef struct {
    uint32_t pid, tid;
    const Space *space;
    StackMemory memory;
    Registers registers;  // of the frame that the walk is at
    bool is_return;
    bool lacks_frame_pointer;  // /proc gives only the pc and the stack pointer, and none was saved
                               // since
    VEC(Activation) frames;    // the innermost first
} Walk;

typedef enum {
    WALK_GOES_ON,
    WALK_AT_ROOT,
    WALK_AT_NULL,       // which marks the root for some runtimes, but is also found anywhere
    WALK_OUT_OF_STACK,  // it can go on with more memory, once its last frame is popped
    WALK_UNMAPPED,
    WALK_LOST,
} WalkEnd;

// Adds the frame that the walk is at, and moves to its caller. Of frames outside any mapping, only
// a first one is added.
WalkEnd unwind_step(Unwinder *unwinder, Walk *walk);
void unwinder_deinit(Unwinder *unwinder);
