#include "trace/collect/onlooker.h"

#include <errno.h>
#include <signal.h>

enum {
    MILLISECOND = 1000000,
    FLUSH_NS = 1000 * MILLISECOND,
    MAX_CHECK_NS = 200 * MILLISECOND,
    MAX_NAP_MS = 8,  // one busy thread fills the usual buffers in about four times this
    BUSY_BYTES = 16 * CHUNK_BYTES,
};

struct TraceCollector {
    Draining draining;
    Follower *followers[MAX_THREAD_SLOTS];
    uint64_t next_flush;
    size_t thread_count;  // that were followed in the last round
    int nap_ms;
};

TraceCollector *collector_create(const Collection *collection)
{
    TraceCollector *collector = xcalloc(1, sizeof *collector);
    Recorder *recorder = &collector->draining.recorder;
    collector->draining.given = *collection;
    collector->next_flush = FLUSH_NS;
    recorder->settings = collection->settings;
    recorder->climber.trace = &recorder->writer.trace;
    writer_init(&recorder->writer, collection->file, collection->command,
                collection->settings->flight_bytes);
    catalog_init(&recorder->catalog, &recorder->writer.trace, collection->shared->session,
                 collection->clock, collection->files, collection->mirror,
                 collection->settings->mute_rate);
    return collector;
}

static void take_findings(const Session *session, Trace *trace)
{
    trace->victim = session->victim & INT32_MAX;
    trace->victim_signal = (int)(session->victim_signal % 128);
    bool sees_frees = session->is_enabled[CALL_free] && session->is_enabled[CALL_realloc];
    trace->heap_gaps =
        (sees_frees ? 0 : HEAP_LACKS_FREES) | (session->has_unseen_new ? HEAP_LACKS_NEW : 0);
}

static Session *session_of(const TraceCollector *collector)
{
    return collector->draining.given.shared->session;
}

// A signal of 0 only asks. The ids of another namespace mean nothing here, so there a thread is
// gone some time after it said so.
static bool is_gone(const TraceCollector *collector, const Follower *follower, uint64_t now)
{
    const ThreadSlot *slot = follower->slot;
    if (slot->pid_namespace != session_of(collector)->pid_namespace)
        return slot->end_time && now > follower->last_active + MAX_CHECK_NS;
    pid_t tid = (pid_t)slot->tid;
    return tid <= 0 || (kill(tid, 0) != 0 && errno == ESRCH);
}

// Returns how many bytes were taken.
static size_t visit_slot(TraceCollector *collector, uint32_t index, uint64_t now)
{
    Draining *draining = &collector->draining;
    ThreadSlot *slot = &session_of(collector)->threads[index];
    Follower **follower = &collector->followers[index];
    if (!*follower && __atomic_load_n(&slot->state, __ATOMIC_ACQUIRE) == SLOT_LIVE)
        *follower = follower_create(draining, slot);
    if (!*follower)
        return 0;
    // A thread that has written since its wait was seen has ended it, and the look says when.
    if ((*follower)->track.wait_end && !follower_is_drained(*follower)) {
        (*follower)->next_look = 0;
        look_at_thread(draining, *follower, now, collector->thread_count);
    }
    size_t taken = follower_drain(draining, *follower);
    look_at_thread(draining, *follower, now, collector->thread_count);
    if (taken) {
        (*follower)->last_active = (*follower)->next_check = now;
    } else if (now >= (*follower)->next_check || slot->end_time) {
        uint64_t idle = now - MIN(now, (*follower)->last_active);
        (*follower)->next_check = now + MIN(idle / 8, MAX_CHECK_NS);
        if (is_gone(collector, *follower, now)) {
            follower_finish(draining, *follower, now, true);
            *follower = NULL;
        }
    }
    return taken;
}

static void note_dropped(TraceCollector *collector)
{
    Recorder *recorder = &collector->draining.recorder;
    recorder->writer.trace.dropped =
        recorder->dropped + __atomic_load_n(&session_of(collector)->dropped, __ATOMIC_RELAXED);
}

static void flush(TraceCollector *collector, uint64_t now, bool is_asked_for)
{
    TraceWriter *writer = &collector->draining.recorder.writer;
    uint64_t max_bytes = collector->draining.given.settings->max_bytes;
    for (uint32_t i = 0; i < MAX_THREAD_SLOTS; i++)
        if (collector->followers[i])
            follower_flush(&collector->draining, collector->followers[i], now);
    note_dropped(collector);
    if (is_asked_for || !writer->flight_bytes)
        writer_flush(writer, !max_bytes || writer->size < max_bytes);
    collector->next_flush = now + FLUSH_NS;
}

static void tell_waiters(Session *session, bool has_freed)
{
    bool is_awaited = __atomic_exchange_n(&session->is_awaited, false, __ATOMIC_RELAXED);
    if (has_freed) {
        __atomic_store_n(&session->fruitless_rounds, 0, __ATOMIC_RELAXED);
        __atomic_store_n(&session->is_starved, false, __ATOMIC_RELAXED);
    } else if (is_awaited) {
        __atomic_fetch_add(&session->fruitless_rounds, 1, __ATOMIC_RELAXED);
    }
    __atomic_fetch_add(&session->rounds, 1, __ATOMIC_RELAXED);
}

int collector_round(TraceCollector *collector)
{
    Draining *draining = &collector->draining;
    Session *session = session_of(collector);
    uint64_t now = clock_now(draining->given.clock);
    uint64_t freed = draining->freed;
    uint32_t limit = __atomic_load_n(&session->thread_limit, __ATOMIC_ACQUIRE);
    size_t taken = 0;
    read_pauses(draining);
    size_t threads = 0;
    for (uint32_t i = 0; i < MIN(limit, MAX_THREAD_SLOTS); i++) {
        taken += visit_slot(collector, i, now);
        threads += collector->followers[i] != NULL;
    }
    collector->thread_count = threads;
    bool is_awaited = __atomic_load_n(&session->is_awaited, __ATOMIC_RELAXED);
    tell_waiters(session, draining->freed != freed);
    if (now >= collector->next_flush)
        flush(collector, now, false);
    // A nap lets the thread that is being drained get well ahead, out of this core's cache lines.
    collector->nap_ms = taken >= BUSY_BYTES || (is_awaited && taken) ? 0
                        : taken >= CHUNK_BYTES || is_awaited
                            ? 1
                            : MIN(collector->nap_ms + 1, MAX_NAP_MS);
    return collector->nap_ms;
}

void collector_set_paused(TraceCollector *collector, bool is_paused)
{
    const Collection *given = &collector->draining.given;
    session_set_paused(session_of(collector), is_paused, clock_ticks(given->clock));
    if (!is_paused)
        return;
    for (size_t left = given->shared->size / BUSY_BYTES; left > 0; left--)
        if (collector_round(collector) > 0)
            break;
    flush(collector, clock_now(given->clock), true);
}

Error *collector_finish(TraceCollector *collector, CommandEnd end, bool *survivors)
{
    Draining *draining = &collector->draining;
    TraceWriter *writer = &draining->recorder.writer;
    Session *session = session_of(collector);
    uint64_t now = clock_now(draining->given.clock);
    __atomic_fetch_or(&session->detour, DETOUR_OVER, __ATOMIC_SEQ_CST);
    collector_round(collector);
    *survivors = false;
    for (uint32_t i = 0; i < MAX_THREAD_SLOTS; i++) {
        Follower *follower = collector->followers[i];
        if (!follower)
            continue;
        *survivors |= !follower->slot->end_time && !is_gone(collector, follower, now);
        follower_finish(draining, follower, now, false);
    }
    if (writer->trace.pauses.count && VEC_LAST(&writer->trace.pauses).end == UINT64_MAX)
        VEC_LAST(&writer->trace.pauses).end = MAX(now, VEC_LAST(&writer->trace.pauses).start);
    note_dropped(collector);
    writer->trace.duration = now;
    writer->trace.status = end.status;
    writer->trace.signal = end.signal;
    take_findings(session_of(collector), &writer->trace);
    writer_finish(writer);
    Error *error = writer->error;
    writer->error = NULL;
    catalog_deinit(&draining->recorder.catalog);
    climber_deinit(&draining->recorder.climber);
    writer_deinit(writer);
    free(collector);
    return error;
}
