#include "record/timer.h"

#include "os/blocked.h"
#include "os/child.h"
#include "os/family.h"
#include "record/proc_events.h"
#include "recording/unwind/stack_memory.h"

#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// In nanoseconds.
enum {
    SCAN_PAUSE = 10000000,  // at least, between looks for new threads or mappings
    MAX_DEBT = 100000000,   // of CPU time that a thread may yet be sampled for
    LAST_WAIT = 200000000,
    ALARM_PAUSE = 10000000,
};

static Timer *_Atomic alarmed_timer;

static uint64_t now(void)
{
    return (uint64_t)(monotonic_seconds() * 1e9);
}

// Slow scans are made less often.
static uint64_t next_scan_after(uint64_t started)
{
    uint64_t pause = MIN(20 * (now() - started), (uint64_t)MAX_DEBT / 2);
    return now() + MAX(pause, (uint64_t)SCAN_PAUSE);
}

static TimedThread *find_thread(const Timer *timer, uint32_t tid)
{
    const uint64_t *number = map_find(&timer->by_tid, tid);
    return number ? &timer->threads.items[*number - 1] : NULL;
}

static void tell(Timer *timer, const TimedThread *thread, Event event)
{
    event.pid = thread->pid;
    event.tid = thread->tid;
    timer->handler(timer->context, &event);
}

static bool read_state(TimedThread *thread)
{
    uint64_t before = thread->state.cpu_time;
    uint64_t time = now();
    if (!thread_state_read(thread->pid, thread->tid, &thread->state))
        return false;
    if (thread->tid == thread->pid && thread->state_time &&
        is_another_threads_time(before, thread->state.cpu_time, now() - thread->state_time))
        thread->sampled_time = thread->state.cpu_time;
    thread->state_time = time;
    return true;
}

static void write_off_debt(Timer *timer, TimedThread *thread)
{
    uint64_t limit = thread->sampled_time + MAX_DEBT + timer->period;
    if (thread->state.cpu_time <= limit)
        return;
    uint64_t lost = (thread->state.cpu_time - limit) / timer->period;
    thread->sampled_time += lost * timer->period;
    tell(timer, thread, (Event){.kind = EVENT_LOST, .size = lost});
}

static void scan_process(Timer *timer, const Timer *before, uint32_t pid)
{
    U32Vec tids = {0};
    proc_list_threads(pid, &tids);
    VEC_EACH (tid, &tids) {
        const TimedThread *old = find_thread(before, *tid);
        TimedThread thread = old ? *old : (TimedThread){.pid = pid, .tid = *tid};
        if (find_thread(timer, *tid) || !read_state(&thread))
            continue;
        if (!timer->next_scan)
            thread.sampled_time = thread.state.cpu_time;
        write_off_debt(timer, &thread);
        VEC_PUSH(&timer->threads, thread);
        *map_at(&timer->by_tid, *tid) = timer->threads.count;
    }
    VEC_FREE(&tids);
}

static void scan_family(Timer *timer, const Timer *before, uint32_t root)
{
    Family family = {0};
    family_list((pid_t)root, &family);
    VEC_EACH (process, &family)
        if (process->pid != getpid())
            scan_process(timer, before, (uint32_t)process->pid);
    VEC_FREE(&family);
}

static void scan(Timer *timer)
{
    uint64_t started = now();
    Timer before = *timer;
    timer->threads = (__typeof__(timer->threads)){0};
    timer->by_tid = (Map){0};
    scan_family(timer, &before, timer->root);
    VEC_EACH (old, &before.threads) {
        if (old->tid == old->pid && !find_thread(timer, old->pid))
            scan_family(timer, &before, old->pid);  // an orphan
        if (!find_thread(timer, old->tid))
            tell(timer, old, (Event){.kind = EVENT_EXIT});
    }
    VEC_FREE(&before.threads);
    map_deinit(&before.by_tid);
    timer->next_scan = next_scan_after(started);
}

// The parent of one that died while it was held learns of it only through its tracer.
static bool release_dead_threads(Timer *timer)
{
    bool holds_any = false;
    VEC_EACH (thread, &timer->threads) {
        if (!thread->is_held)
            continue;
        siginfo_t info = {0};
        // __WCLONE leaves out a child that is not traced, as after another thread's exec.
        int options = WEXITED | WNOHANG | __WCLONE;
        bool is_gone = waitid(P_PID, thread->tid, &info, options | WNOWAIT) != 0;
        bool is_dead = info.si_pid && info.si_code != CLD_TRAPPED;
        if (is_dead && thread->tid != timer->own_child)
            waitid(P_PID, thread->tid, &info, options);
        thread->is_held = !is_gone && !is_dead;
        holds_any |= thread->is_held;
    }
    return holds_any;
}

static void on_alarm(int number)
{
    (void)number;
    int saved = errno;
    if (alarmed_timer)
        release_dead_threads(alarmed_timer);
    errno = saved;
}

// PTRACE_SEIZE waits for an exec to finish, and the exec waits until the held threads that it has
// killed are released. Only a signal handler can do that. NULL turns the alarm off.
static void set_alarm(Timer *timer)
{
    struct timeval pause = {0, timer ? ALARM_PAUSE / 1000 : 0};
    alarmed_timer = timer;
    setitimer(ITIMER_REAL, &(struct itimerval){pause, pause}, NULL);
}

static bool hold(const TimedThread *thread)
{
    return ptrace(PTRACE_SEIZE, thread->tid, NULL, NULL) == 0 &&
           ptrace(PTRACE_INTERRUPT, thread->tid, NULL, NULL) == 0;
}

// A traced thread that calls exec takes its process's number, and may lose the request to stop.
// The request fails for any thread that is not traced.
static void hold_after_exec(Timer *timer)
{
    VEC_EACH (thread, &timer->threads)
        if (thread->tid == thread->pid && ptrace(PTRACE_INTERRUPT, thread->tid, NULL, NULL) == 0)
            thread->is_held = true;
}

static bool is_due(const Timer *timer, const TimedThread *thread)
{
    return thread->state.cpu_time >= thread->sampled_time + timer->period;
}

static void hold_due_threads(Timer *timer)
{
    VEC_EACH (thread, &timer->threads) {
        if (thread->is_held || !is_due(timer, thread))
            continue;
        if (!read_state(thread) || !thread->state.is_running)
            continue;
        if (!alarmed_timer && timer->threads.count > 1)
            set_alarm(timer);
        thread->is_held = hold(thread);
    }
    if (alarmed_timer)
        set_alarm(NULL);
}

static void tell_changes(Timer *timer, TimedThread *thread, uint64_t time)
{
    TimedThread *leader = find_thread(timer, thread->pid);
    if (leader && leader->image != thread->state.image) {
        leader->image = thread->state.image;
        leader->maps_time = 0;
        read_state(leader);
        tell(timer, leader, (Event){.kind = EVENT_EXEC, .name = leader->state.name});
    }
    if (leader && time >= leader->maps_time) {
        proc_list_mappings(leader->pid, timer->handler, timer->context);
        leader->maps_time = next_scan_after(time);
    }
    tell(timer, thread, (Event){.kind = EVENT_RENAME, .name = thread->state.name});
}

static void take_sample(Timer *timer, TimedThread *thread, const Registers *registers)
{
    if (!read_state(thread) || !is_due(timer, thread))
        return;
    thread->sampled_time += timer->period;
    Event event = {
        .kind = EVENT_SAMPLE,
        .time = now(),
        .cpu = thread->state.cpu,
        .address = registers->columns[DWARF_RETURN_ADDRESS],
        .size = timer->period,
        .has_registers = timer->stack_bytes > 0,
        .registers = *registers,
        .stack = read_process_memory(thread->tid, registers->columns[DWARF_STACK],
                                     timer->stack_bytes, &timer->stack),
    };
    tell_changes(timer, thread, event.time);
    tell(timer, thread, event);
}

// A thread may have stopped for a signal first, or have changed its number by calling exec.
static void serve_stopped_threads(Timer *timer)
{
    for (siginfo_t info = {0}; !waitid(P_ALL, 0, &info, WSTOPPED | WNOHANG | __WALL) && info.si_pid;
         info.si_pid = 0) {
        if (info.si_code != CLD_TRAPPED)
            continue;
        TimedThread *thread = find_thread(timer, (uint32_t)info.si_pid);
        Registers registers;
        bool is_ours = info.si_status == (SIGTRAP | PTRACE_EVENT_STOP << 8);
        // At any stop: a signal that is ignored fails a system call only while it is traced.
        if (arch_read_stopped_thread(info.si_pid, &registers) && is_ours && thread)
            take_sample(timer, thread, &registers);
        long passed_on = info.si_status >> 8 ? 0 : info.si_status;
        if (ptrace(PTRACE_DETACH, info.si_pid, NULL, passed_on) == 0 && thread)
            thread->is_held = false;
    }
}

static void release_all(Timer *timer)
{
    for (uint64_t deadline = now() + LAST_WAIT; now() < deadline;) {
        hold_after_exec(timer);
        if (!release_dead_threads(timer))
            return;
        usleep(100);
        serve_stopped_threads(timer);
    }
}

static sigset_t suspending_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTSTP);
    sigaddset(&signals, SIGTTIN);
    sigaddset(&signals, SIGTTOU);
    return signals;
}

static void take_over_signals(Timer *timer)
{
    sigset_t signals = suspending_signals();
    sigprocmask(SIG_BLOCK, &signals, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    timer->has_signals = true;
}

// A held thread would stay stopped for as long as Ctrl-Z suspends this process.
static void allow_suspension(Timer *timer)
{
    release_all(timer);
    sigset_t signals = suspending_signals();
    if (timer->has_signals)
        sigprocmask(SIG_UNBLOCK, &signals, NULL);
    timer->has_signals = false;
}

static bool is_asked_to_suspend(void)
{
    sigset_t signals = suspending_signals();
    sigset_t pending;
    sigpending(&pending);
    sigandset(&pending, &pending, &signals);
    return !sigisemptyset(&pending);
}

Error *timer_start(Timer *timer)
{
    scan(timer);
    TimedThread *root = find_thread(timer, timer->root);
    if (!root || !hold(root))
        return error_from_errno("ptrace");
    root->is_held = true;
    release_all(timer);
    return NULL;
}

uint64_t timer_poll(Timer *timer)
{
    serve_stopped_threads(timer);
    uint64_t time = now();
    if (time >= timer->next_tick) {
        if (is_asked_to_suspend())
            allow_suspension(timer);
        if (!timer->has_signals)
            take_over_signals(timer);
        release_dead_threads(timer);
        if (time >= timer->next_scan) {
            scan(timer);
            hold_after_exec(timer);
        }
        hold_due_threads(timer);
        // A little fast, so that a late tick can be made up for.
        uint64_t pause = MIN(timer->period * 7 / 8, (uint64_t)SCAN_PAUSE);
        timer->next_tick = MAX(timer->next_tick + pause, time + pause / 2);
    }
    return timer->next_tick - MIN(now(), timer->next_tick);
}

void timer_close(Timer *timer)
{
    allow_suspension(timer);
    VEC_FREE(&timer->threads);
    map_deinit(&timer->by_tid);
    VEC_FREE(&timer->stack);
}
