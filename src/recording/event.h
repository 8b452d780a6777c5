// What happens in sampled processes: the kernel's perf records, decoded.
#pragma once

#include "arch/registers.h"

#include <linux/perf_event.h>

// What each of hone's own samples begins with.
#define EVENT_SAMPLE_TYPE (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)

enum {
    EVENT_TIME_AT =
        24  // in such a sample; with sample_id_all, every other record ends with its time
};

typedef enum {
    EVENT_OTHER,
    EVENT_SAMPLE,
    EVENT_MAP,   // of executable memory
    EVENT_FORK,  // of a process or a thread
    EVENT_EXEC,
    EVENT_RENAME,
    EVENT_EXIT,  // of a thread
    EVENT_SWITCH_IN,
    EVENT_PREEMPTED,
    EVENT_BLOCKED,
    EVENT_LOST,
    EVENT_THROTTLE,  // the kernel takes no samples until its next tick, and counts none as lost
} EventKind;

// Its text and cursors last only as long as the record.
typedef struct {
    uint64_t time;  // in nanoseconds
    EventKind kind;
    uint32_t pid, tid, cpu;
    uint32_t parent, parent_tid;  // FORK: `parent` equals `pid` for a thread
    uint64_t address;             // SAMPLE, MAP
    uint64_t size;                // MAP; for SAMPLE its period; for LOST the number of records
    uint64_t offset;              // MAP: in the file
    const char *name;  // EXEC, RENAME; for MAP a path, or a name such as "[vdso]" or "//anon"
    Cursor build_id;   // MAP: may be empty
    // The rest is for SAMPLE.
    Cursor kernel_frames;  // a call chain, with its markers
    Cursor branches;       // struct perf_branch_entry
    bool has_registers;    // kernel threads have none, and those of 32-bit programs are dropped
    bool is_partial;       // only the pc and the stack pointer are known
    Registers registers;
    Cursor stack;  // from the stack pointer up, which is its base
} Event;

typedef void EventHandler(void *context, const Event *event);

// Of the fields of one word that these bits of a sample type or a read format ask for.
static inline size_t field_bytes(uint64_t fields)
{
    return 8 * (size_t)__builtin_popcountll(fields);
}

// `record` starts with its header. One that is not understood gives EVENT_OTHER.
void event_decode(const struct perf_event_attr *attr, Cursor record, Event *event);
