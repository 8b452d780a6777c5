// The memory that traced processes share with the collector, which turns it into a trace file.
//
//     Session | a mute for each function | chunks
//
// A thread fills one chunk at a time and links the next to it. Records are raw: a time, a stack
// pointer and a number. Nesting, throttling and packing are the collector's work, on another core.
//
// Only a signal handler can come between a thread and its chunk. So a record is reserved by one
// unlocked instruction, and counts once its stamp, which is written last, is not zero.
//
// Offsets count from the start of the session, which lies elsewhere in each process.
#pragma once

// These serve assembly too.
#define CHUNK_BYTES 16384
#define RECORD_BYTES 16
#define PREFETCH_BYTES 512  // ahead of a record, since the collector was the last to write there
#define THREAD_CACHE_SLOTS 4096
#define RECORD_KIND_SHIFT 24
#define PROBE_STACK_BYTES 136  // the red zone, and a word for the flags

#define RECORD_ENTER 1
#define RECORD_EXIT 2
#define RECORD_UNWOUND 3  // all that was deeper on the stack is gone
#define RECORD_RESTART 4  // the thread runs a new program
#define RECORD_PADDING 5  // to the end of the chunk
// The rest have Arguments, and perhaps text.
#define RECORD_CALL 6
#define RECORD_RETURN 7
#define RECORD_INSTANT 8
#define RECORD_SIGNAL_STACK 9

#define DETOUR_PAUSED 1
#define DETOUR_OVER 2
#define DETOUR_SYSTEM_CLOCK 4  // the cores' cycle counters do not agree
#define DETOUR_SILENT (DETOUR_PAUSED | DETOUR_OVER)

#define SESSION_DETOUR 4
#define SESSION_MUTES 0x180000
#define SLOT_COUNTS 4
#define SLOT_CURSOR 8
#define LINK_SESSION 0
#define LINK_TID_OFFSET 4096
#define LINK_MAIN_TID 4100
#define LINK_MAIN_COUNTS 4104
#define LINK_CACHE 4116
#define LINK_MUTES 24576

#ifndef __ASSEMBLER__

#include "events.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_CHUNKS = 69632,  // the 1 GiB of the largest buffer, and what comes before it
    MAX_THREAD_SLOTS = 4096,
    MAX_MODULE_SLOTS = 512,
    MAX_TRACED_FUNCTIONS = 1 << RECORD_KIND_SHIFT,
    MAX_MUTED = CHUNK_BYTES / 8 - 1,
    MAX_RECORD_TEXT = 512,  // with its NUL
    PAUSE_LOG_SLOTS = 1024,
    STAMP_TIME_BITS = 16,
    LIBRARY_SIZE_SHIFT = 8,
    PLACE_MODULE_SHIFT = 48,
    CLIMB_SLOT_BITS = 14,
    CLIMB_SHIFT = 36,  // a number of words lies in a place's unused bits, from here on
    DEAD_END = 0xfff,  // the greatest such number
    LARGE_COPY_BYTES = 64 << 10,
};

// Marks a word that holds a module's slot and an address in its file, not a run-time address.
#define PLACE_BIT ((uint64_t)1 << 63)
#define CLIMB_BITS ((uint64_t)DEAD_END << CLIMB_SHIFT)

static inline uint32_t climb_slot(uint64_t place)
{
    return (uint32_t)(place * 0x9e3779b97f4a7c15U >> (64 - CLIMB_SLOT_BITS));
}

typedef struct {
    // The kind, above a function's number or a LibraryCall. Above the latter is the record's size.
    uint32_t what;
    uint32_t time_low;
    uint64_t stamp;  // the stack pointer, above the next 16 bits of the time
} Record;

typedef struct {
    uint64_t object, detail, site;
    int64_t result;  // a failure is its negated errno
} Arguments;

enum {
    CALL_RECORD_BYTES = sizeof(Record) + sizeof(Arguments)  // without text
};

static inline uint32_t library_what(uint32_t kind, LibraryCall call, uint32_t size)
{
    return kind << RECORD_KIND_SHIFT | size << LIBRARY_SIZE_SHIFT | call;
}

typedef enum {
    SLOT_FREE,
    SLOT_CLAIMED,
    SLOT_LIVE,
} SlotState;

typedef struct {
    _Alignas(128) uint32_t tid;
    uint32_t counts;  // a chunk that holds the calls of muted functions, or 0
    uint64_t cursor;  // the chunk, above 32 bits for the bytes that are reserved in it
    uint32_t state, pid, pid_namespace, first_chunk;
    uint64_t mapped_at;  // where this thread's process has the session
    uint64_t start_time, end_time, cpu_ns;
    char name[16];
} ThreadSlot;

typedef struct {
    uint32_t state;
    char path[1020];
} ModuleSlot;

typedef struct {
    uint32_t cookie;  // random, and too large for a thread's id
    uint32_t detour;
    uint32_t chunk_limit, pid_namespace;
    bool never_waits;
    bool is_enabled[LIBRARY_CALL_COUNT];

    // A thread that finds no chunk waits for as long as the collector seems to be making one free.
    _Alignas(64) uint32_t rounds;
    uint32_t fruitless_rounds;  // in a row that freed nothing while a thread waited
    uint32_t is_awaited, is_starved;

    _Alignas(64) uint32_t thread_limit;
    uint32_t pause_count;
    uint64_t dropped;
    uint64_t pause_log[PAUSE_LOG_SLOTS];  // the times of pausing and of resuming, by turns

    uint64_t free_chunks[MAX_CHUNKS / 64];
    uint32_t next_chunk[MAX_CHUNKS];
    // What the collector has learnt of call sites: each with the size of its frame in words if it
    // is in a language's runtime, with DEAD_END if that has no caller, and else with 0.
    uint64_t climbs[1 << CLIMB_SLOT_BITS];
    bool has_unseen_new;     // operator new is an allocator's own, and does not call malloc
    uint32_t victim_signal;  // the first that a process has seen a child die of
    uint32_t victim;
    ThreadSlot threads[MAX_THREAD_SLOTS];
    ModuleSlot modules[MAX_MODULE_SLOTS];
} Session;

// What each rewritten file, and the preloaded library, keeps in its own bss. In a rewritten file
// a copy of the mutes follows, where its probes can test them in one instruction.
typedef struct {
    _Alignas(4096) Session *session;
    bool has_failed;

    // A fork wipes the rest.
    _Alignas(4096) uint32_t tid_offset;  // from the thread pointer; 0 until it is known
    uint32_t main_tid;                   // 0 until the next is known
    uint64_t *main_counts;
    uint32_t pid_namespace;
    uint32_t cache[THREAD_CACHE_SLOTS];  // offsets of slots, by the low bits of their tid
} Link;

// The tool fills this in.
typedef struct {
    bool is_static_program;
    char path[4096];
} TraceConfig;

_Static_assert(offsetof(Session, detour) == SESSION_DETOUR && sizeof(Session) <= SESSION_MUTES, "");
_Static_assert(offsetof(ThreadSlot, counts) == SLOT_COUNTS, "");
_Static_assert(offsetof(ThreadSlot, cursor) == SLOT_CURSOR, "");
_Static_assert(offsetof(Link, tid_offset) == LINK_TID_OFFSET, "");
_Static_assert(offsetof(Link, main_tid) == LINK_MAIN_TID, "");
_Static_assert(offsetof(Link, main_counts) == LINK_MAIN_COUNTS, "");
_Static_assert(offsetof(Link, cache) == LINK_CACHE && sizeof(Link) == LINK_MUTES, "");
_Static_assert(LIBRARY_CALL_COUNT <= 1 << LIBRARY_SIZE_SHIFT, "");

static inline void *session_at(Session *session, uint64_t offset)
{
    return (char *)session + offset;
}

// For each function: 0, or its place in a thread's `counts`.
static inline uint16_t *session_mutes(Session *session)
{
    return session_at(session, SESSION_MUTES);
}

// Does nothing if that is the state already.
static inline void session_set_paused(Session *session, bool is_paused, uint64_t now)
{
    uint32_t before = is_paused
                          ? __atomic_fetch_or(&session->detour, DETOUR_PAUSED, __ATOMIC_SEQ_CST)
                          : __atomic_fetch_and(&session->detour, ~DETOUR_PAUSED, __ATOMIC_SEQ_CST);
    if (!(before & DETOUR_PAUSED) != is_paused)
        return;
    uint32_t at = __atomic_fetch_add(&session->pause_count, 1, __ATOMIC_SEQ_CST);
    __atomic_store_n(&session->pause_log[at % PAUSE_LOG_SLOTS], now, __ATOMIC_RELEASE);
}

#endif
