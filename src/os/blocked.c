#include "os/blocked.h"

#include "os/proc.h"

#include <sys/syscall.h>

// Newer than some systems' headers, and the same on every CPU.
#define CALL_FUTEX_WAITV 449
#define CALL_FUTEX_WAIT 455

const char *const state_names[STATE_COUNT] = {
#define X(state, name) name,
    THREAD_STATES(X)
#undef X
};

bool blocked_is_on_futex(const BlockedAt *at)
{
    return at->call == SYS_futex || at->call == CALL_FUTEX_WAITV || at->call == CALL_FUTEX_WAIT;
}

static RunState state_of(const BlockedAt *at)
{
    switch (at->call) {
    case SYS_flock:
    case SYS_fcntl:
    case SYS_semop:
    case SYS_semtimedop:
        return STATE_LOCK;
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_pause:
    case SYS_rt_sigsuspend:
    case SYS_rt_sigtimedwait:
        return STATE_SLEEP;
    case SYS_select:
    case SYS_pselect6:
        return at->arguments[0] ? STATE_IO : STATE_SLEEP;
    case SYS_poll:
    case SYS_ppoll:
        return at->arguments[1] ? STATE_IO : STATE_SLEEP;
    case SYS_wait4:
    case SYS_waitid:
    case SYS_vfork:
    case SYS_clone:
    case SYS_clone3:
        return STATE_CHILD;
    case SYS_restart_syscall:
    case SYS_mmap:
    case SYS_munmap:
    case SYS_mprotect:
    case SYS_madvise:
    case SYS_brk:
    case SYS_exit:
    case SYS_exit_group:
        return STATE_OTHER;
    default:
        return blocked_is_on_futex(at) ? STATE_LOCK : STATE_IO;
    }
}

// The file reads "running"; or the call, its six arguments unless it is -1, and the two registers.
RunState blocked_read(uint32_t pid, uint32_t tid, BlockedAt *at)
{
    char text[256];
    *at = (BlockedAt){.call = -1};
    if (!proc_read_thread_file(pid, tid, "syscall", text, sizeof text))
        return STATE_OTHER;
    char *rest = text;
    at->call = strtoll(text, &rest, 10);
    if (rest == text)
        return STATE_RUNNING;
    for (size_t i = 0; at->call >= 0 && i < COUNT_OF(at->arguments); i++)
        at->arguments[i] = strtoull(rest, &rest, 16);
    at->stack = strtoull(rest, &rest, 16);
    at->pc = strtoull(rest, &rest, 16);
    ThreadState state;
    bool is_stopped = at->call < 0 && thread_state_read(pid, tid, &state) && state.is_stopped;
    return is_stopped || !at->pc ? STATE_OTHER : state_of(at);
}

bool cpu_times_read(uint32_t pid, uint32_t tid, CpuTimes *times)
{
    char text[96];
    if (!proc_read_thread_file(pid, tid, "schedstat", text, sizeof text))
        return false;
    char *rest = text;
    times->running = strtoull(rest, &rest, 10);
    times->ready = strtoull(rest, &rest, 10);
    return strtoull(rest, NULL, 10) > 0;
}

bool is_another_threads_time(uint64_t before, uint64_t after, uint64_t elapsed)
{
    const uint64_t most_lag = 20000000;  // of the kernel's count
    return after < before || after - before > elapsed + most_lag;
}
