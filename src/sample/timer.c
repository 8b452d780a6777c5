#include "sample/timer.h"

#include "process/child.h"
#include "process/family.h"
#include "sample/proc_events.h"
#include "sample/stack_memory.h"

#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

// In nanoseconds.
enum {
    SCAN_PAUSE = 10000000,  // at least, between looks for new threads or mappings
    MAX_DEBT = 100000000,   // of CPU time that a thread may yet be sampled for
    LAST_WAIT = 200000000,
};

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
        if (find_thread(timer, *tid) || !thread_state_read(pid, *tid, &thread.state))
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

static bool hold(uint32_t tid)
{
    return ptrace(PTRACE_SEIZE, tid, NULL, NULL) == 0 &&
           ptrace(PTRACE_INTERRUPT, tid, NULL, NULL) == 0;
}

static void hold_due_threads(Timer *timer)
{
    VEC_EACH (thread, &timer->threads) {
        if (thread->is_held || thread->state.cpu_time < thread->sampled_time + timer->period)
            continue;
        if (thread_state_read(thread->pid, thread->tid, &thread->state) && thread->state.is_running)
            thread->is_held = hold(thread->tid);
    }
}

static void tell_changes(Timer *timer, TimedThread *thread, uint64_t time)
{
    TimedThread *leader = find_thread(timer, thread->pid);
    if (leader && leader->image != thread->state.image) {
        leader->image = thread->state.image;
        leader->maps_time = 0;
        thread_state_read(leader->pid, leader->tid, &leader->state);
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
    if (thread->state.cpu_time < thread->sampled_time + timer->period ||
        !thread_state_read(thread->pid, thread->tid, &thread->state))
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
        if (is_ours && arch_read_stopped_thread(info.si_pid, &registers) && thread)
            take_sample(timer, thread, &registers);
        long passed_on = info.si_status >> 8 ? 0 : info.si_status;
        if (ptrace(PTRACE_DETACH, info.si_pid, NULL, passed_on) == 0 && thread)
            thread->is_held = false;
    }
}

// The parent of one that died while it was held learns of it only through its tracer.
static bool release_dead_threads(Timer *timer)
{
    bool holds_any = false;
    VEC_EACH (thread, &timer->threads) {
        if (!thread->is_held)
            continue;
        siginfo_t info = {0};
        int options = WEXITED | WNOHANG | __WALL;
        bool is_gone = waitid(P_PID, thread->tid, &info, options | WNOWAIT) != 0;
        bool is_dead = info.si_pid && info.si_code != CLD_TRAPPED;
        if (is_dead && thread->tid != timer->own_child)
            waitid(P_PID, thread->tid, &info, options);
        thread->is_held = !is_gone && !is_dead;
        holds_any |= thread->is_held;
    }
    return holds_any;
}

static void release_all(Timer *timer)
{
    for (uint64_t deadline = now() + LAST_WAIT; release_dead_threads(timer) && now() < deadline;) {
        usleep(100);
        serve_stopped_threads(timer);
    }
}

Error *timer_start(Timer *timer)
{
    scan(timer);
    TimedThread *root = find_thread(timer, timer->root);
    if (!root || !hold(timer->root))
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
        release_dead_threads(timer);
        if (time >= timer->next_scan)
            scan(timer);
        hold_due_threads(timer);
        // A little fast, so that a late tick can be made up for.
        uint64_t pause = MIN(timer->period * 7 / 8, (uint64_t)SCAN_PAUSE);
        timer->next_tick = MAX(timer->next_tick + pause, time + pause / 2);
    }
    return timer->next_tick - MIN(now(), timer->next_tick);
}

void timer_close(Timer *timer)
{
    release_all(timer);
    VEC_FREE(&timer->threads);
    map_deinit(&timer->by_tid);
    VEC_FREE(&timer->stack);
}
