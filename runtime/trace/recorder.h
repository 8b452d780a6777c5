// Writing records, for the probes of rewritten files and for the preloaded library alike. None of
// this needs a C library or takes a lock, and a signal handler may enter any of it again.
//
// A thread finds its slot by its id, which it reads from the C library's thread control block. That
// needs no thread-local storage, and is right at once in a new thread and after a fork. Where the
// id is not found there, each event asks the kernel.
#pragma once

#include "session.h"

#pragma GCC visibility push(hidden)

extern const TraceConfig hone_config;

// NULL if it cannot be mapped.
Session *attach_session(Link *link);
// These return NULL if there is no slot to be had.
ThreadSlot *find_own_thread(Link *link);
ThreadSlot *claim_thread(Link *link, uint32_t tid);
// NULL if the thread has none yet.
ThreadSlot *find_thread(Link *link, uint32_t tid);
// Follows a reservation that gave `cursor` and did not fit. NULL if the record is dropped.
Record *reserve_in_new_chunk(Session *session, ThreadSlot *thread, uint64_t cursor, uint32_t size);
void count_muted(Session *session, ThreadSlot *thread, uint16_t place);
uint64_t read_system_clock(int clock);

#pragma GCC visibility pop

static inline uint32_t session_detour(const Session *session)
{
    return __atomic_load_n(&session->detour, __ATOMIC_RELAXED);
}

static inline uint64_t read_clock(const Session *session)
{
    enum {
        MONOTONIC = 1
    };
    return session_detour(session) & DETOUR_SYSTEM_CLOCK ? read_system_clock(MONOTONIC)
                                                         : __builtin_ia32_rdtsc();
}

static inline uint32_t read_thread_word(uint64_t offset)
{
    uint32_t word = 0;
    __asm__ volatile("mov %%fs:(%1), %0" : "=r"(word) : "r"(offset));
    return word;
}

// The session is attached.
static inline ThreadSlot *own_thread(Link *link)
{
    uint32_t offset = __atomic_load_n(&link->tid_offset, __ATOMIC_ACQUIRE);
    if (offset) {
        uint32_t tid = read_thread_word(offset);
        ThreadSlot *thread = session_at(link->session, link->cache[tid % THREAD_CACHE_SLOTS]);
        if (thread->tid == tid)
            return thread;
    }
    return find_own_thread(link);
}

static inline void count_dropped(Session *session)
{
    __atomic_fetch_add(&session->dropped, 1, __ATOMIC_RELAXED);
}

static inline uint64_t advance_cursor(ThreadSlot *thread, uint64_t size)
{
    __asm__ volatile("xadd %0, %1" : "+r"(size), "+m"(thread->cursor) : : "memory", "cc");
    return size;
}

static inline Record *record_at(Session *session, uint64_t cursor)
{
    return session_at(session, (cursor >> 32) + (uint32_t)cursor);
}

// NULL if the record is dropped. `thread` may be NULL.
static inline Record *record_begin(Session *session, ThreadSlot *thread, uint32_t what,
                                   uint32_t size)
{
    if (!thread) {
        count_dropped(session);
        return NULL;
    }
    uint64_t cursor = advance_cursor(thread, size);
    Record *record = (uint32_t)cursor <= CHUNK_BYTES - size
                         ? record_at(session, cursor)
                         : reserve_in_new_chunk(session, thread, cursor, size);
    if (!record)
        return NULL;
    __asm__("prefetchw %c1(%0)" : : "r"(record), "i"(PREFETCH_BYTES));
    record->what = what;
    // The size must be there before anything that might be taken for another record.
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return record;
}

static inline void record_commit(Record *record, uint64_t time, uint64_t stack)
{
    record->time_low = (uint32_t)time;
    __atomic_store_n(&record->stamp, stack << STAMP_TIME_BITS | (uint16_t)(time >> 32),
                     __ATOMIC_RELEASE);
}

static inline void record_plain(Link *link, uint32_t what, uint64_t stack)
{
    ThreadSlot *thread = own_thread(link);
    uint64_t time = read_clock(link->session);
    Record *record = record_begin(link->session, thread, what, RECORD_BYTES);
    if (record)
        record_commit(record, time, stack);
}
