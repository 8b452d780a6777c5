// Takes chunks from the session's pool.
#include "recorder.h"
#include "waiting.h"

uint64_t read_system_clock(int clock)
{
    struct __kernel_timespec now = {0, 0};
    SYSTEM_CALL(clock_gettime, clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

// The lowest comes first, so that few pages are ever touched. 0 if none is free.
static uint32_t take_free_chunk(Session *session)
{
    for (uint32_t i = 0; i * 64 < session->chunk_limit; i++) {
        uint64_t *word = &session->free_chunks[i];
        uint64_t bits = __atomic_load_n(word, __ATOMIC_RELAXED);
        while (bits)
            if (__atomic_compare_exchange_n(word, &bits, bits & (bits - 1), true, __ATOMIC_ACQUIRE,
                                            __ATOMIC_RELAXED))
                return (i * 64 + (uint32_t)__builtin_ctzll(bits)) * CHUNK_BYTES;
    }
    return 0;
}

static uint32_t take_chunk(Session *session)
{
    uint32_t chunk = take_free_chunk(session);
    for (Patience patience = patience_of(session); !chunk && wait_for_room(session, &patience);)
        chunk = take_free_chunk(session);
    return chunk;
}

// A signal handler may have done this already. False if there is no chunk.
static bool replace_full_chunk(Session *session, ThreadSlot *thread)
{
    uint64_t mask = block_signals();
    uint32_t full = (uint32_t)(thread->cursor >> 32);
    bool has_room = (uint32_t)thread->cursor < CHUNK_BYTES;
    uint32_t chunk = has_room ? 0 : take_chunk(session);
    if (chunk) {
        thread->cursor = (uint64_t)chunk << 32;
        __atomic_store_n(full ? &session->next_chunk[full / CHUNK_BYTES] : &thread->first_chunk,
                         chunk, __ATOMIC_RELEASE);
    } else if (!has_room) {
        // Dropped records must not add up to a carry.
        thread->cursor = (uint64_t)full << 32 | CHUNK_BYTES;
    }
    restore_signals(mask);
    return has_room || chunk;
}

Record *reserve_in_new_chunk(Session *session, ThreadSlot *thread, uint64_t cursor, uint32_t size)
{
    while ((uint32_t)cursor > CHUNK_BYTES - size) {
        if ((uint32_t)cursor < CHUNK_BYTES) {
            Record *padding = record_at(session, cursor);
            padding->what = RECORD_PADDING << RECORD_KIND_SHIFT;
            record_commit(padding, 0, 1);
        }
        if (!replace_full_chunk(session, thread)) {
            count_dropped(session);
            return NULL;
        }
        cursor = advance_cursor(thread, size);
    }
    return record_at(session, cursor);
}

void count_muted(Session *session, ThreadSlot *thread, uint16_t place)
{
    if (thread && !thread->counts) {
        uint64_t mask = block_signals();
        if (!thread->counts)
            __atomic_store_n(&thread->counts, take_chunk(session), __ATOMIC_RELEASE);
        restore_signals(mask);
    }
    if (thread && thread->counts)
        __atomic_fetch_add((uint64_t *)session_at(session, thread->counts) + place, 1,
                           __ATOMIC_RELAXED);
    else
        count_dropped(session);
}
