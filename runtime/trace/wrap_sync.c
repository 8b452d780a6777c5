// The group `sync`.
#include "preload.h"

#include <pthread.h>

// Programs that are linked to an older layout of a condition variable do not reach its wrappers.
#define CONDITIONS "GLIBC_2.3.2"

static uint64_t owner_of(long mutex)
{
    return (uint32_t)__atomic_load_n(&((pthread_mutex_t *)mutex)->__data.__owner, __ATOMIC_RELAXED);
}

// Trying first tells whether the lock is contended. If it is not, one reading of the clock will do.
#define LOCK_BODY(symbol, call, attempt, owner) \
    { \
        if (!is_traced(CALL_##call)) \
            return REAL(symbol)(ARGUMENTS); \
        Arguments arguments = {place_of(a), 0, CALL_SITE, 0}; \
        long r = REAL(attempt)(ARGUMENTS); \
        uint32_t kind = RECORD_INSTANT; \
        if ((int)r != 0 && (int)r != EOWNERDEAD) { \
            arguments.detail = owner; \
            record_call(RECORD_CALL, CALL_##call, arguments, now_in_order(), CALL_STACK); \
            r = REAL(symbol)(ARGUMENTS); \
            kind = RECORD_RETURN; \
        } \
        arguments.result = error_code(r); \
        record_call(kind, CALL_##call, arguments, kind == RECORD_RETURN ? now_in_order() : now(), \
                    CALL_STACK); \
        return r; \
    }

// A timed call may refuse its clock or its time even if the lock is free, so it is always made.
#define UNTRIED_LOCK_BODY(symbol, call, is_busy, owner) \
    { \
        if (!is_traced(CALL_##call)) \
            return REAL(symbol)(ARGUMENTS); \
        Arguments arguments = {place_of(a), owner, CALL_SITE, 0}; \
        bool waits = is_busy; \
        if (waits) \
            record_call(RECORD_CALL, CALL_##call, arguments, now_in_order(), CALL_STACK); \
        long r = REAL(symbol)(ARGUMENTS); \
        arguments.result = error_code(r); \
        record_call(waits ? RECORD_RETURN : RECORD_INSTANT, CALL_##call, arguments, \
                    now_in_order(), CALL_STACK); \
        return r; \
    }

#define LOCK(symbol, call, attempt, owner) WRAPPER(symbol) LOCK_BODY(symbol, call, attempt, owner)
#define TIMED_LOCK(symbol, call, is_busy, owner) \
    WRAPPER(symbol) UNTRIED_LOCK_BODY(symbol, call, is_busy, owner)

#define ATTEMPT(symbol, outcome) \
    WRAPPER(symbol) \
    { \
        long r = REAL(symbol)(ARGUMENTS); \
        if (is_traced(CALL_##symbol)) \
            record_call(RECORD_INSTANT, CALL_##symbol, \
                        (Arguments){place_of(a), 0, CALL_SITE, outcome}, now(), CALL_STACK); \
        return r; \
    }

// glibc keeps three flags below the count of readers, and the second says that a writer is there.
static bool is_rwlock_busy(long lock, bool to_write)
{
    unsigned word =
        __atomic_load_n(&((pthread_rwlock_t *)lock)->__data.__readers, __ATOMIC_RELAXED);
    return word & 2 || (to_write && word >> 3);
}

ATTEMPT(pthread_mutex_trylock, error_code(r))

// In glibc, trying a robust mutex that cannot be recovered leaves it locked for ever.
WRAPPER(pthread_mutex_lock)
{
    enum {
        ROBUST = 16
    };
    if (((pthread_mutex_t *)a)->__data.__kind & ROBUST)
        UNTRIED_LOCK_BODY(pthread_mutex_lock, pthread_mutex_lock, arguments.detail, owner_of(a))
    LOCK_BODY(pthread_mutex_lock, pthread_mutex_lock, pthread_mutex_trylock, owner_of(a))
}

TIMED_LOCK(pthread_mutex_timedlock, pthread_mutex_timedlock, arguments.detail, owner_of(a))
TIMED_LOCK(pthread_mutex_clocklock, pthread_mutex_timedlock, arguments.detail, owner_of(a))
RELEASE(pthread_mutex_unlock, pthread_mutex_unlock, place_of(a), error_code(r))

ATTEMPT(pthread_rwlock_tryrdlock, error_code(r))
ATTEMPT(pthread_rwlock_trywrlock, error_code(r))
LOCK(pthread_rwlock_rdlock, pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, 0)
LOCK(pthread_rwlock_wrlock, pthread_rwlock_wrlock, pthread_rwlock_trywrlock, 0)
TIMED_LOCK(pthread_rwlock_timedrdlock, pthread_rwlock_timedrdlock, is_rwlock_busy(a, false), 0)
TIMED_LOCK(pthread_rwlock_clockrdlock, pthread_rwlock_timedrdlock, is_rwlock_busy(a, false), 0)
TIMED_LOCK(pthread_rwlock_timedwrlock, pthread_rwlock_timedwrlock, is_rwlock_busy(a, true), 0)
TIMED_LOCK(pthread_rwlock_clockwrlock, pthread_rwlock_timedwrlock, is_rwlock_busy(a, true), 0)
RELEASE(pthread_rwlock_unlock, pthread_rwlock_unlock, place_of(a), error_code(r))

#define CONDITION_WAIT(symbol, call, version) \
    VERSIONED_WRAPPER(symbol, version) \
    TIMED_BODY(symbol, call, place_of(a), place_of(b), error_code(r), NULL)
#define CONDITION_WAKE(symbol) \
    VERSIONED_WRAPPER(symbol, CONDITIONS) RELEASE_BODY(symbol, symbol, place_of(a), error_code(r))

CONDITION_WAIT(pthread_cond_wait, pthread_cond_wait, CONDITIONS)
CONDITION_WAIT(pthread_cond_timedwait, pthread_cond_timedwait, CONDITIONS)
CONDITION_WAIT(pthread_cond_clockwait, pthread_cond_timedwait, NULL)
CONDITION_WAKE(pthread_cond_signal)
CONDITION_WAKE(pthread_cond_broadcast)

TIMED(pthread_barrier_wait, pthread_barrier_wait, place_of(a), 0,
      (int)r == PTHREAD_BARRIER_SERIAL_THREAD ? 0 : error_code(r))

ATTEMPT(sem_trywait, int_or_errno(r))
TIMED(sem_wait, sem_wait, place_of(a), 0, int_or_errno(r))
TIMED(sem_timedwait, sem_timedwait, place_of(a), 0, int_or_errno(r))
TIMED(sem_clockwait, sem_timedwait, place_of(a), 0, int_or_errno(r))
RELEASE(sem_post, sem_post, place_of(a), int_or_errno(r))
