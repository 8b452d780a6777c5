// What the recorder's slow paths share: keeping signal handlers out, and waiting for the collector.
#pragma once

#include "../system.h"
#include "session.h"

#include <asm/signal.h>
#include <linux/time_types.h>

// Returns the old mask. A fault that is blocked would kill the program.
static inline uint64_t block_signals(void)
{
    uint64_t all =
        ~(1UL << (SIGSEGV - 1) | 1UL << (SIGBUS - 1) | 1UL << (SIGTRAP - 1) | 1UL << (SIGSYS - 1));
    uint64_t old = 0;
    SYSTEM_CALL(rt_sigprocmask, SIG_BLOCK, &all, &old, sizeof old);
    return old;
}

static inline void restore_signals(uint64_t mask)
{
    SYSTEM_CALL(rt_sigprocmask, SIG_SETMASK, &mask, 0, sizeof mask);
}

enum {
    NAP_NS = 200000,
    NAPS_FOR_A_ROUND = 20000,  // after these, the collector is taken for dead
    FRUITLESS_ROUNDS = 100,    // after these, all the room is held by threads that are idle
};

typedef struct {
    uint32_t rounds, naps;
} Patience;

static inline Patience patience_of(const Session *session)
{
    return (Patience){__atomic_load_n(&session->rounds, __ATOMIC_RELAXED), 0};
}

// Naps, or returns false if that would be in vain. Once one thread has given up, none waits until
// the collector frees something.
static inline bool wait_for_room(Session *session, Patience *patience)
{
    if (session->never_waits || __atomic_load_n(&session->is_starved, __ATOMIC_RELAXED) ||
        __atomic_load_n(&session->detour, __ATOMIC_RELAXED) & DETOUR_OVER)
        return false;
    if (__atomic_load_n(&session->rounds, __ATOMIC_RELAXED) != patience->rounds)
        *patience = patience_of(session);
    __atomic_store_n(&session->is_awaited, true, __ATOMIC_RELAXED);
    if (++patience->naps > NAPS_FOR_A_ROUND ||
        __atomic_load_n(&session->fruitless_rounds, __ATOMIC_RELAXED) > FRUITLESS_ROUNDS) {
        __atomic_store_n(&session->is_starved, true, __ATOMIC_RELAXED);
        return false;
    }
    struct __kernel_timespec nap = {0, NAP_NS};
    SYSTEM_CALL(nanosleep, &nap, 0);
    return true;
}
