// The runtimes of Rust and C++ build their locks on bare futexes, which they reach through
// syscall().
#include "../system.h"
#include "preload.h"

#include <linux/futex.h>

enum {
    CALL_NUMBER_OF_WAITV = 449,
    LOCK_PI2 = 13,
};

typedef long SystemCall(long number, PARAMETERS);

DECLARE_REAL(syscall, NULL);
__attribute__((visibility("default"))) long wrap_syscall(long number,
                                                         PARAMETERS) __asm__("syscall");

static bool may_wait(long number, long operation)
{
    operation = (int)operation & FUTEX_CMD_MASK;
    return number == CALL_NUMBER_OF_WAITV ||
           (number == __NR_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET ||
                                     operation == FUTEX_LOCK_PI || operation == LOCK_PI2 ||
                                     operation == FUTEX_WAIT_REQUEUE_PI));
}

// An allocator may call this as it starts, when looking the real one up would call it back.
static inline long pass_on(long number, PARAMETERS)
{
    SystemCall *real =
        (SystemCall *)(void *)__atomic_load_n(&real_syscall.function, __ATOMIC_RELAXED);
    if (real)
        return real(number, ARGUMENTS);
    long r = system_call(number, ARGUMENTS);
    if (r < 0 && r > -4096) {
        errno = (int)-r;
        return -1;
    }
    return r;
}

long wrap_syscall(long number, PARAMETERS)
{
    if (!may_wait(number, b) || !is_traced(CALL_futex))
        return pass_on(number, ARGUMENTS);
    Record *record =
        begin_at_own_site(RECORD_CALL, CALL_futex, (Arguments){place_of(a), 0, 0, 0}, CALL_STACK);
    if (record)
        record_commit(record, now_in_order(), CALL_STACK);
    long r = pass_on(number, ARGUMENTS);
    // A word that has changed already is no failure: the wait was just not needed.
    int64_t result = r == -1 && errno != EAGAIN ? -errno : 0;
    record_call(RECORD_RETURN, CALL_futex, (Arguments){0, 0, 0, result}, now_in_order(),
                CALL_STACK);
    return r;
}
