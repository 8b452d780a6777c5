// Follows who holds each lock, and so whom a waiting thread waits for.
#pragma once

#include "base/map.h"
#include "trace/filter.h"

typedef enum {
    LOCK_MUTEX,
    LOCK_RWLOCK,
    // These have waits, but no holders.
    LOCK_CONDITION,
    LOCK_SEMAPHORE,
    LOCK_BARRIER,
    LOCK_FUTEX,
} LockKind;

typedef struct {
    uint64_t count;  // acquisitions, or waits
    uint64_t contended, failed;
    uint64_t wait_ns, hold_ns;
    uint64_t blocking_ns;  // that others waited meanwhile
} LockCosts;

// One thread's use of one lock from one call site.
typedef struct {
    uint32_t lock, thread;
    uint32_t site;  // or NONE
    LockCosts costs;
} LockUse;

typedef struct {
    uint32_t use, depth;
    uint64_t since;
} LockHold;

typedef struct {
    uint64_t object;  // as in an event
    uint32_t pid;
    LockKind kind;
    LockCosts costs;
    Longest longest_wait;
    uint64_t longest_hold_ns;
    uint32_t worst_holder;  // the use that kept others waiting longest, or NONE
    uint32_t worst_waiter;  // the use that waited longest, or NONE

    // The state so far.
    VEC(LockHold) holds;
    uint32_t suspect;  // the use that holds it if no hold was seen, or NONE
    U32Vec waiters;    // threads
    bool is_stuck;     // the last attempt to take it never ended
    uint64_t time;
} TraceLock;

// The part of one wait for which one thread, at one site, had the lock.
typedef struct {
    uint32_t thread, site;
    uint64_t ns;
} Blame;

typedef VEC(Blame) Blames;

enum {
    MAX_BLAMES = 64,  // for one wait; later holders are left out
    MAX_TRACE_LOCKS = 1 << 18,
    MAX_LOCK_USES = 1 << 20,
};

typedef struct {
    VEC(TraceLock) locks;
    VEC(LockUse) uses;
    uint64_t untracked;  // events beyond those two limits

    const Trace *trace;
    const TraceFilter *filter;
    bool has_gaps;  // some events are missing, so a hold may have ended unseen
    Map locks_by_key, uses_by_key, threads_by_tid;
    size_t started;  // threads that are in `threads_by_tid`
    Blames *blames;  // by thread: for its present or last wait
} LockTracker;

// Only what the filter wants is added up, but holders are followed in all threads.
void lock_tracker_init(LockTracker *tracker, const Trace *trace, const TraceFilter *filter);
// Give it every event, in order. For the BEGIN of a wait for a lock it returns the holder, and for
// the END all that held it meanwhile, the longest first. NULL if none is known. The pointer lasts
// until that thread's next wait.
const Blames *lock_tracker_add(LockTracker *tracker, const TraceEvent *event);
void lock_tracker_deinit(LockTracker *tracker);

// All of that for a whole trace. Release `tracker` even after an error.
Error *summarize_locks(const Trace *trace, const TraceFilter *filter, LockTracker *tracker);
