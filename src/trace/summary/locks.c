#include "trace/summary/locks.h"

#include <errno.h>

enum {
    // Threads are listed as the collector notices them, which is not quite as they start.
    START_SLACK_NS = 1000000000
};

void lock_tracker_init(LockTracker *tracker, const Trace *trace, const TraceFilter *filter)
{
    *tracker = (LockTracker){.trace = trace, .filter = filter};
    tracker->has_gaps = trace->dropped || trace->pauses.count || trace->overwritten;
    VEC_EACH (name, &trace->names)
        tracker->has_gaps |= name->group == GROUP_SYNC && name_omitted(name);
    tracker->blames = xcalloc(trace->threads.count + 1, sizeof(Blames));
}

void lock_tracker_deinit(LockTracker *tracker)
{
    VEC_EACH (lock, &tracker->locks) {
        VEC_FREE(&lock->holds);
        VEC_FREE(&lock->waiters);
    }
    VEC_FREE(&tracker->locks);
    VEC_FREE(&tracker->uses);
    map_deinit(&tracker->locks_by_key);
    map_deinit(&tracker->uses_by_key);
    map_deinit(&tracker->threads_by_tid);
    for (size_t i = 0; i < tracker->trace->threads.count; i++)
        VEC_FREE(&tracker->blames[i]);
    free(tracker->blames);
}

// Keys are wider than a map's, so one that collides tries the next.
static uint64_t first_key(uint64_t a, uint64_t b)
{
    return a + b * 0x9e3779b97f4a7c15U;
}

// NULL if there are too many.
static TraceLock *find_lock(LockTracker *tracker, uint32_t thread, uint64_t object, LockKind kind)
{
    uint32_t pid = tracker->trace->threads.items[thread].pid;
    uint64_t key = first_key(object, (uint64_t)pid << 8 | kind);
    for (const uint64_t *at = NULL; (at = map_find(&tracker->locks_by_key, key)); key++) {
        TraceLock *lock = &tracker->locks.items[*at];
        if (lock->object == object && lock->pid == pid && lock->kind == kind)
            return lock;
    }
    if (tracker->locks.count == MAX_TRACE_LOCKS) {
        tracker->untracked++;
        return NULL;
    }
    *map_at(&tracker->locks_by_key, key) = tracker->locks.count;
    VEC_PUSH(&tracker->locks,
             {object, pid, kind, .worst_holder = NONE, .worst_waiter = NONE, .suspect = NONE});
    return &VEC_LAST(&tracker->locks);
}

// NONE if there are too many.
static uint32_t find_use(LockTracker *tracker, const TraceLock *lock, uint32_t thread,
                         uint32_t site)
{
    LockUse wanted = {(uint32_t)(lock - tracker->locks.items), thread, .site = site};
    uint64_t key = first_key((uint64_t)wanted.lock << 32 | site, thread);
    for (const uint64_t *at = NULL; (at = map_find(&tracker->uses_by_key, key)); key++) {
        const LockUse *use = &tracker->uses.items[*at];
        if (use->lock == wanted.lock && use->thread == thread && use->site == site)
            return (uint32_t)*at;
    }
    if (tracker->uses.count == MAX_LOCK_USES) {
        tracker->untracked++;
        return NONE;
    }
    VEC_PUSH(&tracker->uses, wanted);
    return (uint32_t)(*map_at(&tracker->uses_by_key, key) = tracker->uses.count - 1);
}

static void add_costs(LockCosts *sum, const LockCosts *costs)
{
    sum->count += costs->count;
    sum->contended += costs->contended;
    sum->failed += costs->failed;
    sum->wait_ns += costs->wait_ns;
    sum->hold_ns += costs->hold_ns;
    sum->blocking_ns += costs->blocking_ns;
}

static void charge(LockTracker *tracker, TraceLock *lock, uint32_t index, LockCosts costs)
{
    LockUse *uses = tracker->uses.items;
    add_costs(&lock->costs, &costs);
    add_costs(&uses[index].costs, &costs);
    if (costs.blocking_ns &&
        (lock->worst_holder == NONE ||
         uses[index].costs.blocking_ns > uses[lock->worst_holder].costs.blocking_ns))
        lock->worst_holder = index;
    if (costs.wait_ns && (lock->worst_waiter == NONE ||
                          uses[index].costs.wait_ns > uses[lock->worst_waiter].costs.wait_ns))
        lock->worst_waiter = index;
}

// Of several readers, the one that came first.
static uint32_t holder_of(const TraceLock *lock)
{
    return lock->holds.count ? lock->holds.items[0].use : lock->suspect;
}

static void blame_holder(LockTracker *tracker, const TraceLock *lock, uint32_t waiter, uint64_t ns)
{
    if (holder_of(lock) == NONE)
        return;
    const LockUse *holder = &tracker->uses.items[holder_of(lock)];
    Blames *blames = &tracker->blames[waiter];
    VEC_EACH (blame, blames) {
        if (blame->thread == holder->thread && blame->site == holder->site) {
            blame->ns += ns;
            return;
        }
    }
    if (blames->count < MAX_BLAMES)
        VEC_PUSH(blames, {holder->thread, holder->site, ns});
}

static void advance(LockTracker *tracker, TraceLock *lock, uint64_t time)
{
    uint64_t waited = lock->waiters.count * time_within(tracker->filter, lock->time, time);
    if (waited && holder_of(lock) != NONE)
        charge(tracker, lock, holder_of(lock), (LockCosts){.blocking_ns = waited});
    VEC_EACH (waiter, &lock->waiters)
        blame_holder(tracker, lock, *waiter, time - lock->time);
    lock->time = time;
}

static LockHold *hold_by(const LockTracker *tracker, const TraceLock *lock, uint32_t thread)
{
    VEC_EACH (hold, &lock->holds)
        if (tracker->uses.items[hold->use].thread == thread)
            return hold;
    return NULL;
}

static void acquire(LockTracker *tracker, TraceLock *lock, uint32_t use, bool is_shared)
{
    LockHold *own = hold_by(tracker, lock, tracker->uses.items[use].thread);
    lock->suspect = NONE;
    if (own && !tracker->has_gaps) {
        own->depth++;
    } else if (own) {
        *own = (LockHold){use, 1, lock->time};
    } else {
        if (!is_shared)
            lock->holds.count = 0;
        VEC_PUSH(&lock->holds, {use, 1, lock->time});
    }
}

static void charge_hold(LockTracker *tracker, TraceLock *lock, const LockHold *hold)
{
    if (!wants_thread(tracker->filter, tracker->uses.items[hold->use].thread))
        return;
    uint64_t held = time_within(tracker->filter, hold->since, lock->time);
    charge(tracker, lock, hold->use, (LockCosts){.hold_ns = held});
    lock->longest_hold_ns = MAX(lock->longest_hold_ns, held);
}

static void release(LockTracker *tracker, TraceLock *lock, uint32_t thread)
{
    LockHold *hold = hold_by(tracker, lock, thread);
    // An ordinary mutex may be unlocked by any thread.
    if (!hold && lock->kind == LOCK_MUTEX && lock->holds.count)
        hold = lock->holds.items;
    lock->suspect = NONE;
    if (!hold || --hold->depth > 0)
        return;
    charge_hold(tracker, lock, hold);
    memmove(hold, hold + 1, (size_t)(&VEC_POP(&lock->holds) - hold) * sizeof *hold);
}

// Ids are used again, so this is the last thread to have started with it.
static uint32_t thread_with_tid(LockTracker *tracker, uint64_t tid, uint64_t time)
{
    const Trace *trace = tracker->trace;
    for (; tracker->started < trace->threads.count &&
           trace->threads.items[tracker->started].start <= time + START_SLACK_NS;
         tracker->started++)
        *map_at(&tracker->threads_by_tid, trace->threads.items[tracker->started].tid) =
            tracker->started;
    const uint64_t *found = map_find(&tracker->threads_by_tid, tid);
    return found ? (uint32_t)*found : NONE;
}

// A mutex says who owns it, which tells of a hold that was not recorded.
static void believe_owner(LockTracker *tracker, TraceLock *lock, const TraceEvent *event)
{
    if (!event->detail || (lock->holds.count && !tracker->has_gaps))
        return;
    uint32_t owner = thread_with_tid(tracker, event->detail, event->time);
    if (owner == NONE || hold_by(tracker, lock, owner))
        return;
    lock->holds.count = 0;
    lock->suspect = find_use(tracker, lock, owner, NONE);
}

static bool has_succeeded(const TraceEvent *event)
{
    return event->ending == ENDED_BY_RETURN && (event->result == 0 || event->result == -EOWNERDEAD);
}

// Returns the use, or NONE.
static uint32_t count_attempt(LockTracker *tracker, TraceLock *lock, const TraceEvent *event)
{
    uint32_t use = find_use(tracker, lock, event->thread, event->site);
    if (use == NONE || !wants_span(tracker->filter, event))
        return use;
    uint64_t waited = span_within(tracker->filter, event);
    bool has_holders = lock->kind <= LOCK_RWLOCK;
    charge(tracker, lock, use,
           (LockCosts){.count = has_succeeded(event) || !has_holders,
                       .contended = event->kind == EVENT_END && has_holders,
                       .failed = !has_succeeded(event),
                       .wait_ns = waited});
    note_longest(&lock->longest_wait, tracker->filter, event);
    return use;
}

static ORDER(longest_first, Blame, FALLING(ns), RISING(thread), RISING(site));

static const Blames *add_locking(LockTracker *tracker, const TraceEvent *event, TraceAct act)
{
    TraceLock *lock = find_lock(tracker, event->thread, event->object,
                                act == ACT_LOCK ? LOCK_MUTEX : LOCK_RWLOCK);
    if (!lock)
        return NULL;
    advance(tracker, lock, event->time);
    Blames *blames = &tracker->blames[event->thread];
    if (event->kind == EVENT_BEGIN) {
        believe_owner(tracker, lock, event);
        if (wants_thread(tracker->filter, event->thread) &&
            wants_name(tracker->filter, event->name))
            VEC_PUSH(&lock->waiters, event->thread);
        blames->count = 0;
        blame_holder(tracker, lock, event->thread, 0);
        return blames;
    }
    for (size_t i = 0; event->kind == EVENT_END && i < lock->waiters.count; i++) {
        if (lock->waiters.items[i] == event->thread) {
            uint32_t last = VEC_POP(&lock->waiters);
            lock->waiters.items[i] = last;
            VEC_SORT(blames, longest_first);
            break;
        }
    }
    lock->is_stuck = event->ending == ENDED_UNSEEN;
    uint32_t use = count_attempt(tracker, lock, event);
    if (use != NONE && has_succeeded(event))
        acquire(tracker, lock, use, act == ACT_READ_LOCK);
    return event->kind == EVENT_END ? blames : NULL;
}

// The mutex is free for the length of the wait.
static void add_condition_mutex(LockTracker *tracker, const TraceEvent *event)
{
    TraceLock *mutex = find_lock(tracker, event->thread, event->detail, LOCK_MUTEX);
    if (!mutex)
        return;
    advance(tracker, mutex, event->time);
    if (event->kind == EVENT_BEGIN) {
        release(tracker, mutex, event->thread);
    } else if (event->kind == EVENT_END && event->ending != ENDED_UNSEEN) {
        uint32_t use = find_use(tracker, mutex, event->thread, event->site);
        if (use != NONE)
            acquire(tracker, mutex, use, false);
    }
}

static void add_wait(LockTracker *tracker, const TraceEvent *event, LockKind kind)
{
    TraceLock *lock =
        event->kind == EVENT_BEGIN ? NULL : find_lock(tracker, event->thread, event->object, kind);
    if (lock)
        count_attempt(tracker, lock, event);
}

static void add_unlock(LockTracker *tracker, const TraceEvent *event, LockKind kind)
{
    TraceLock *lock = event->result ? NULL : find_lock(tracker, event->thread, event->object, kind);
    if (!lock)
        return;
    advance(tracker, lock, event->time);
    release(tracker, lock, event->thread);
}

const Blames *lock_tracker_add(LockTracker *tracker, const TraceEvent *event)
{
    TraceAct act = tracker->trace->names.items[event->name].act;
    const Blames *holders = NULL;
    if (event->began_unseen || event->is_interval)
        return NULL;
    if (act == ACT_LOCK || act == ACT_READ_LOCK || act == ACT_WRITE_LOCK)
        holders = add_locking(tracker, event, act);
    else if (act == ACT_UNLOCK || act == ACT_RW_UNLOCK)
        add_unlock(tracker, event, act == ACT_UNLOCK ? LOCK_MUTEX : LOCK_RWLOCK);
    else if (act == ACT_SEMAPHORE_WAIT || act == ACT_BARRIER_WAIT)
        add_wait(tracker, event, act == ACT_BARRIER_WAIT ? LOCK_BARRIER : LOCK_SEMAPHORE);
    else if (act == ACT_CONDITION_WAIT || act == ACT_FUTEX_WAIT)
        add_wait(tracker, event, act == ACT_FUTEX_WAIT ? LOCK_FUTEX : LOCK_CONDITION);
    if (act == ACT_CONDITION_WAIT)
        add_condition_mutex(tracker, event);
    return holders && holders->count ? holders : NULL;
}

static bool add_event(void *context, const TraceEvent *event)
{
    lock_tracker_add(context, event);
    return true;
}

// In a deadlock there is no release, but the unfinished wait shows how long the hold has lasted.
static void charge_stuck_holds(LockTracker *tracker)
{
    VEC_EACH (lock, &tracker->locks)
        for (size_t i = 0; lock->is_stuck && !tracker->has_gaps && i < lock->holds.count; i++)
            charge_hold(tracker, lock, &lock->holds.items[i]);
}

Error *summarize_locks(const Trace *trace, const TraceFilter *filter, LockTracker *tracker)
{
    lock_tracker_init(tracker, trace, filter);
    TRY(trace_read(trace, NONE, add_event, tracker));
    charge_stuck_holds(tracker);
    return NULL;
}
