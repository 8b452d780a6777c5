#include "trace/collect/follower.h"

#include "os/proc.h"

enum {
    SHARE_BYTES = 64 * CHUNK_BYTES,
    MAX_HELD_CHUNKS = 16,
    MAX_PAUSES = 1 << 20,
    // Longer than any probe takes between reading the clock and writing.
    SETTLING_NS = 100000000,
};

void read_pauses(Draining *draining)
{
    Session *session = draining->given.shared->session;
    Trace *trace = &draining->recorder.writer.trace;
    uint32_t count = __atomic_load_n(&session->pause_count, __ATOMIC_ACQUIRE);
    if (count - draining->pauses_read > PAUSE_LOG_SLOTS)
        draining->pauses_read += (count - draining->pauses_read - PAUSE_LOG_SLOTS + 1) & ~1U;
    for (; draining->pauses_read != count; draining->pauses_read++) {
        uint64_t ticks = __atomic_exchange_n(
            &session->pause_log[draining->pauses_read % PAUSE_LOG_SLOTS], 0, __ATOMIC_ACQUIRE);
        if (!ticks)
            break;
        uint64_t time =
            MIN(clock_ns(draining->given.clock, ticks), clock_now(draining->given.clock));
        TracePause *last = trace->pauses.count ? &VEC_LAST(&trace->pauses) : NULL;
        if (last && last->end == UINT64_MAX)
            last->end = MAX(last->start, time);
        else if (draining->pauses_read % 2 == 0 && trace->pauses.count < MAX_PAUSES)
            VEC_PUSH(&trace->pauses, {time, UINT64_MAX});
    }
}

static TraceThread *thread_of(Draining *draining, const Follower *follower)
{
    return &draining->recorder.writer.trace.threads.items[follower->track.out.thread];
}

static uint64_t time_in_slot(const Draining *draining, uint64_t ticks, uint64_t now)
{
    return MIN(clock_ns(draining->given.clock, ticks), now);
}

static char *name_in_slot(const ThreadSlot *slot)
{
    return xformat("%.*s", (int)sizeof slot->name, slot->name);
}

Follower *follower_create(Draining *draining, ThreadSlot *slot)
{
    TraceWriter *writer = &draining->recorder.writer;
    Follower *follower = xcalloc(1, sizeof *follower);
    uint64_t start = time_in_slot(draining, slot->start_time, clock_now(draining->given.clock));
    *follower = (Follower){slot, .hole = NONE, .last_active = start, .cpu.time = start,
                           .cpu_changed = start};
    follower->track.out.thread = (uint32_t)writer->trace.threads.count;
    VEC_PUSH(&writer->trace.threads, {slot->pid & INT32_MAX, slot->tid & INT32_MAX,
                                      name_in_slot(slot), .start = start, .end = start});
    writer_put_thread(writer, follower->track.out.thread);
    return follower;
}

static void free_chunk(Draining *draining, uint32_t chunk)
{
    shared_free_chunk(draining->given.shared, chunk);
    draining->freed++;
}

// 0 if it is no record.
static inline uint32_t size_of(uint32_t what, uint32_t room)
{
    uint32_t kind = what >> RECORD_KIND_SHIFT;
    if (kind < RECORD_CALL)
        return kind == RECORD_PADDING ? room : kind ? RECORD_BYTES : 0;
    uint32_t size = what % MAX_TRACED_FUNCTIONS >> LIBRARY_SIZE_SHIFT;
    bool is_right = kind <= RECORD_SIGNAL_STACK && size % RECORD_BYTES == 0 && size <= room &&
                    size - CALL_RECORD_BYTES <= MAX_RECORD_TEXT;
    return is_right ? size : 0;
}

static inline bool is_common(uint32_t what)
{
    uint32_t kind = what >> RECORD_KIND_SHIFT;
    return kind <= RECORD_EXIT ||
           (kind == RECORD_INSTANT &&
            library_calls[(uint8_t)what % LIBRARY_CALL_COUNT].group == GROUP_SYNC);
}

// Unless it is the last chance, this stops at a record that is not finished.
static void take_records(Draining *draining, Follower *follower, uint32_t end, bool is_last_chance)
{
    const char *chunk = session_at(draining->given.shared->session, follower->chunk);
    uint64_t ticks = clock_ticks(draining->given.clock);
    RecordClock now = {ticks, clock_ns(draining->given.clock, ticks), draining->given.clock->scale};
    uint32_t at = follower->at;
    for (bool in_hole = false; at + RECORD_BYTES <= end;) {
        const Record *record = (const Record *)(chunk + at);
        uint64_t stamp = __atomic_load_n(&record->stamp, __ATOMIC_ACQUIRE);
        uint32_t what = __atomic_load_n(&record->what, __ATOMIC_RELAXED);
        uint32_t size = size_of(what, CHUNK_BYTES - at);
        if (stamp && size) {
            if (follower->track.wait_end && what >> RECORD_KIND_SHIFT != RECORD_PADDING)
                track_end_wait(&draining->recorder, &follower->track,
                               record_time(now, stamp, record->time_low));
            size_t calls = is_common(what) ? track_add_calls(&draining->recorder, &follower->track,
                                                             record, (end - at) / RECORD_BYTES, now)
                                           : 0;
            if (calls)
                size = (uint32_t)calls * RECORD_BYTES;
            else if (what >> RECORD_KIND_SHIFT != RECORD_PADDING)
                track_add(&draining->recorder, &follower->track, record, what, size,
                          record_time(now, stamp, record->time_low));
        } else if (is_last_chance) {
            draining->recorder.dropped += !in_hole;
            follower->hole = MIN(follower->hole, at);
        } else {
            break;
        }
        in_hole = !stamp || !size;
        at += size ? size : RECORD_BYTES;
    }
    follower->at = at;
}

static void release_held(Draining *draining, Follower *follower, size_t most)
{
    size_t kept = 0;
    for (size_t i = 0; i < follower->held.count; i++) {
        HeldChunk held = follower->held.items[i];
        const Record *hole = session_at(draining->given.shared->session, held.chunk + held.hole);
        if (i + most < follower->held.count || __atomic_load_n(&hole->stamp, __ATOMIC_ACQUIRE))
            free_chunk(draining, held.chunk);
        else
            follower->held.items[kept++] = held;
    }
    follower->held.count = kept;
}

static void move_to(Draining *draining, Follower *follower, uint32_t next)
{
    if (follower->hole != NONE)
        VEC_PUSH(&follower->held, {follower->chunk, follower->hole});
    else if (follower->chunk)
        free_chunk(draining, follower->chunk);
    release_held(draining, follower,
                 MIN(MAX_HELD_CHUNKS, draining->given.settings->buffer_bytes / CHUNK_BYTES / 4));
    follower->chunk = next;
    follower->at = 0;
    follower->hole = NONE;
}

static size_t drain(Draining *draining, Follower *follower, size_t most, bool is_last_chance)
{
    const SharedSession *shared = draining->given.shared;
    size_t taken = 0;
    while (taken < most) {
        uint64_t cursor = __atomic_load_n(&follower->slot->cursor, __ATOMIC_ACQUIRE);
        uint32_t next = __atomic_load_n(
            follower->chunk ? &shared->session->next_chunk[follower->chunk / CHUNK_BYTES]
                            : &follower->slot->first_chunk,
            __ATOMIC_ACQUIRE);
        bool is_full = shared_is_chunk(shared, next);
        uint32_t before = follower->at;
        // After the cursor, so that any pause before a record is known.
        read_pauses(draining);
        if (follower->chunk)
            take_records(draining, follower,
                         !is_full && cursor >> 32 == follower->chunk
                             ? MIN((uint32_t)cursor, CHUNK_BYTES)
                             : CHUNK_BYTES,
                         is_full || is_last_chance);
        taken += follower->at - before;
        if (!is_full)
            break;
        move_to(draining, follower, next);
    }
    return taken;
}

size_t follower_drain(Draining *draining, Follower *follower)
{
    return drain(draining, follower, SHARE_BYTES, false);
}

static void take_muted_counts(Draining *draining, Follower *follower)
{
    const U32Vec *muted = &draining->recorder.catalog.muted;
    uint32_t chunk = __atomic_load_n(&follower->slot->counts, __ATOMIC_ACQUIRE);
    if (!shared_is_chunk(draining->given.shared, chunk))
        return;
    const uint64_t *counts = session_at(draining->given.shared->session, chunk);
    while (follower->counts_seen.count < muted->count)
        VEC_PUSH(&follower->counts_seen, 0);
    for (size_t i = 1; i < muted->count; i++) {
        uint64_t count = __atomic_load_n(&counts[i], __ATOMIC_RELAXED);
        draining->recorder.writer.trace.names.items[muted->items[i]].omitted[OMITTED_MUTED] +=
            count - follower->counts_seen.items[i];
        follower->counts_seen.items[i] = count;
    }
}

// A thread may rename itself by a system call that no wrapper sees.
static void ask_for_name(const Session *session, ThreadSlot *slot)
{
    ThreadState state;
    if (slot->pid_namespace == session->pid_namespace &&
        thread_state_read(slot->pid, slot->tid, &state))
        memcpy(slot->name, state.name, sizeof slot->name);
}

// Returns whether it has changed.
static bool take_name(Draining *draining, const Follower *follower)
{
    TraceThread *thread = thread_of(draining, follower);
    char *old = thread->name;
    thread->name = name_in_slot(follower->slot);
    bool has_changed = strcmp(old, thread->name) != 0;
    free(old);
    return has_changed;
}

bool follower_is_drained(const Follower *follower)
{
    uint64_t cursor = __atomic_load_n(&follower->slot->cursor, __ATOMIC_ACQUIRE);
    return !(cursor >> 32) || cursor == ((uint64_t)follower->chunk << 32 | follower->at);
}

void follower_flush(Draining *draining, Follower *follower, uint64_t now)
{
    TraceWriter *writer = &draining->recorder.writer;
    if (follower_is_drained(follower) && now > SETTLING_NS)
        track_settle(&draining->recorder, &follower->track, now - SETTLING_NS);
    writer_end_block(writer, &follower->track.out);
    take_muted_counts(draining, follower);
    ask_for_name(draining->given.shared->session, follower->slot);
    if (take_name(draining, follower))
        writer_put_thread(writer, follower->track.out.thread);
}

static void free_slot(Draining *draining, Follower *follower)
{
    ThreadSlot *slot = follower->slot;
    uint32_t counts = slot->counts;
    release_held(draining, follower, 0);
    if (follower->chunk)
        free_chunk(draining, follower->chunk);
    if (shared_is_chunk(draining->given.shared, counts))
        free_chunk(draining, counts);
    *slot = (ThreadSlot){.state = SLOT_CLAIMED, .cursor = CHUNK_BYTES};
    __atomic_store_n(&slot->state, SLOT_FREE, __ATOMIC_RELEASE);
    draining->freed++;
}

void follower_finish(Draining *draining, Follower *follower, uint64_t now, bool is_gone)
{
    const ThreadSlot *slot = follower->slot;
    drain(draining, follower, draining->given.shared->size, true);
    take_muted_counts(draining, follower);
    take_name(draining, follower);
    TraceThread *thread = thread_of(draining, follower);
    thread->end = slot->end_time ? time_in_slot(draining, slot->end_time, now) : now;
    thread->end = MAX(thread->end, follower->track.time);
    thread->cpu_ns =
        slot->cpu_ns ? slot->cpu_ns - follower->cpu_bias.running : follower->cpu.running_ns;
    writer_put_thread(&draining->recorder.writer, follower->track.out.thread);
    track_finish(&draining->recorder, &follower->track, thread->end);
    if (is_gone)
        free_slot(draining, follower);
    VEC_FREE(&follower->held);
    VEC_FREE(&follower->counts_seen);
    free(follower);
}
