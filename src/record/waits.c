#include "record/waits.h"

#include "os/proc.h"

enum {
    LONGEST_PAUSE = 10000000,  // between looks, while no thread begins to wait
    PAUSE_PER_THREAD = 30000,  // or this, since a look visits each
    // A long wait is paid in slices, so that a choice of time can take part of it.
    LEAST_SLICE = 10000000,
    SLICE_PER_THREAD = 400000,
    SHORTEST_SEEN = 30000,
    MOST_RANKS_AWAY = 8,
    FULL_POOL = 50,  // in periods
};

static void pay(Waits *waits, Waiter *waiter, WaitSpot spot, uint64_t length, uint64_t time)
{
    uint64_t count = (waiter->remainder + length) / waits->period;
    waiter->remainder = (waiter->remainder + length) % waits->period;
    if (!count)
        return;
    Recording *recording = waits->collector->recording;
    if (spot.stack == NONE) {
        spot.stack = recording_mark(recording, NONE, spot.state ? "[cut]" : "[kernel]");
        recording->cut += count;
    }
    collector_add(waits->collector, waiter->pid, waiter->tid,
                  (Sample){time, count * waits->period, .stack = spot.stack,
                           .count = (uint32_t)count, .state = spot.state});
}

// The end of a wait, from being woken to getting a CPU, is no part of what it waited for.
static void pay_ended(Waits *waits, Waiter *waiter, WaitSpot spot, uint64_t length, uint64_t time)
{
    CpuTimes times;
    uint64_t ready = 0;
    if (cpu_times_read(waiter->pid, waiter->tid, &times) && times.ready > waiter->ready)
        ready = MIN(times.ready - waiter->ready, length);
    waiter->ready += ready;
    pay(waits, waiter, spot, length - ready, time - ready);
    pay(waits, waiter, (WaitSpot){spot.stack, STATE_READY}, ready, time);
}

// An ordinary user gets no samples in the kernel. Each CPU's clock may owe a period, though.
static void add_cpu_time(Waits *waits, Waiter *waiter, uint64_t length, uint64_t time)
{
    waiter->unsampled += waits->sees_kernel ? 0 : (int64_t)length;
    int64_t excess =
        waiter->unsampled - (1 + __builtin_popcountll(waiter->cpus)) * (int64_t)waits->period;
    if (excess < (int64_t)waits->period)
        return;
    waiter->unsampled -= excess;
    pay(waits, waiter, (WaitSpot){NONE, STATE_RUNNING}, (uint64_t)excess, time);
}

static size_t rank_of(uint64_t length)
{
    size_t rank = 0;
    for (uint64_t limit = SHORTEST_SEEN; length > limit && rank + 1 < LENGTH_RANKS; rank++)
        limit += limit / 3;
    return rank;
}

// For waits of which none has been seen, those nearest in length must stand.
static void empty_pool(Waits *waits, Waiter *waiter, size_t rank, uint64_t time)
{
    WaitSpot spot = {NONE, STATE_OTHER};
    for (size_t away = MOST_RANKS_AWAY + 1; away-- > 0;) {
        const size_t near[] = {rank + away, rank - away};
        for (size_t i = 0; i < COUNT_OF(near); i++)
            if (near[i] < LENGTH_RANKS && waiter->pools[near[i]].spot.state != STATE_RUNNING)
                spot = waiter->pools[near[i]].spot;
    }
    if (waiter->pools[rank].time)
        pay_ended(waits, waiter, spot, waiter->pools[rank].time, time);
    waiter->pools[rank].time = 0;
}

// If it ended before it was seen, what was seen is a later one.
static void end_wait(Waits *waits, Waiter *waiter, uint64_t length, uint64_t time)
{
    size_t rank = rank_of(time - waiter->began);
    WaitPool *pool = &waiter->pools[rank];
    bool is_seen = waiter->seen_at && waiter->seen_at <= time;
    pool->time += length;
    pool->spot = is_seen ? waiter->spot : pool->spot;
    if (is_seen || pool->time > FULL_POOL * waits->period)
        empty_pool(waits, waiter, rank, time);
}

// Accounts for the present phase up to this time.
static void settle(Waits *waits, Waiter *waiter, uint64_t time, bool has_ended)
{
    time = MAX(time, waiter->since);
    uint64_t length = time - waiter->since;
    waiter->since = time;
    if (waiter->phase == PHASE_ON_CPU) {
        add_cpu_time(waits, waiter, length, time);
    } else if (waiter->phase == PHASE_PREEMPTED) {
        waiter->ready += length;
        pay(waits, waiter, (WaitSpot){waiter->last_stack, STATE_READY}, length, time);
    } else if (has_ended) {
        end_wait(waits, waiter, length, time);
    } else {
        pay(waits, waiter, waiter->spot, length, time);
    }
}

static void enter(Waiter *waiter, WaiterPhase phase, uint64_t time)
{
    waiter->phase = phase;
    waiter->began = waiter->since = time;
    waiter->seen_at = 0;
}

static void end_thread(Waits *waits, Waiter *waiter, uint64_t time)
{
    if (waiter->phase == PHASE_GONE)
        return;
    settle(waits, waiter, time, true);
    for (size_t rank = 0; rank < LENGTH_RANKS; rank++)
        empty_pool(waits, waiter, rank, time);
    waiter->phase = PHASE_GONE;
    waits->alive--;
}

static Waiter *waiter_of(Waits *waits, uint32_t pid, uint32_t tid, WaiterPhase first, uint64_t time)
{
    uint32_t index = VEC_INTERN(&waits->all, &waits->by_tid, tid, {.phase = PHASE_GONE});
    Waiter *waiter = &waits->all.items[index];
    if (waiter->phase == PHASE_GONE && first != PHASE_GONE) {
        *waiter = (Waiter){pid, tid, .remainder = waits->period / 2, .last_stack = NONE};
        enter(waiter, first, time);
        waits->alive++;
    }
    return waiter;
}

Error *waits_attach(Waits *waits, uint32_t pid, uint64_t now)
{
    U32Vec tids = {0};
    proc_list_threads(pid, &tids);
    bool is_visible = !tids.count;
    VEC_EACH (tid, &tids) {
        BlockedAt at;
        CpuTimes times = {0};
        bool runs = blocked_read(pid, *tid, &at) == STATE_RUNNING;
        cpu_times_read(pid, *tid, &times);
        if (runs || at.pc)
            waiter_of(waits, pid, *tid, runs ? PHASE_ON_CPU : PHASE_BLOCKED, now)->ready =
                times.ready;
        is_visible |= runs || at.pc;
    }
    VEC_FREE(&tids);
    return is_visible ? NULL
                      : error_new("process %u: where it waits may not be read, as under "
                                  "kernel.yama.ptrace_scope; run as root, or let hone start it",
                                  pid);
}

// Where records were lost, the time between two that do not fit is left out.
static void take_switch(Waits *waits, Waiter *waiter, const Event *event)
{
    bool is_in = event->kind == EVENT_SWITCH_IN;
    if (is_in != (waiter->phase == PHASE_ON_CPU))
        settle(waits, waiter, event->time, true);
    enter(waiter,
          is_in                          ? PHASE_ON_CPU
          : event->kind == EVENT_BLOCKED ? PHASE_BLOCKED
                                         : PHASE_PREEMPTED,
          event->time);
    waits->has_new_wait |= event->kind == EVENT_BLOCKED;
}

// A thread that calls exec takes over the main one's id, and no record ends its own.
static void end_former_self(Waits *waits, Waiter *leader, uint64_t time)
{
    VEC_EACH (other, &waits->all) {
        if (other == leader || other->pid != leader->pid || other->phase == PHASE_GONE)
            continue;
        end_thread(waits, other, time);
        leader->ready = other->ready;
    }
}

void waits_take(void *context, const Event *event)
{
    Waits *waits = context;
    const Recording *recording = waits->collector->recording;
    size_t known = recording->samples.count;
    collector_take(waits->collector, event);
    bool is_sample = recording->samples.count > known;
    bool is_switch = event->kind >= EVENT_SWITCH_IN && event->kind <= EVENT_BLOCKED;
    WaiterPhase first = event->kind == EVENT_FORK                ? PHASE_PREEMPTED
                        : event->kind == EVENT_EXEC || is_sample ? PHASE_ON_CPU
                                                                 : PHASE_GONE;
    if (first == PHASE_GONE && !is_switch && event->kind != EVENT_EXIT)
        return;
    Waiter *waiter = waiter_of(waits, event->pid, event->tid, first, event->time);
    waiter->cpus |= (uint64_t)1 << event->cpu % 64;
    if (is_sample) {
        waiter->last_stack = VEC_LAST(&recording->samples).stack;
        waiter->unsampled -= (int64_t)waits->period;
    } else if (event->kind == EVENT_EXEC) {
        end_former_self(waits, waiter, event->time);
    } else if (event->kind == EVENT_EXIT) {
        end_thread(waits, waiter, event->time);
    } else if (is_switch && waiter->phase != PHASE_GONE) {
        take_switch(waits, waiter, event);
    }
}

// Returns a time at which it was there, or 0 if the thread has been woken meanwhile.
static uint64_t find_spot(Waits *waits, Waiter *waiter, uint64_t now)
{
    BlockedAt at;
    BlockedAt after;
    RunState state = blocked_read(waiter->pid, waiter->tid, &at);
    uint64_t time = system_clock_ns(CLOCK_MONOTONIC);
    waiter->spot = (WaitSpot){NONE, state};
    if (!at.pc)
        return state != STATE_RUNNING ? time : 0;
    Event event = {now,
                   EVENT_SAMPLE,
                   waiter->pid,
                   waiter->tid,
                   .address = at.pc,
                   .has_registers = waits->stack_bytes > 0,
                   .is_partial = true};
    event.registers.columns[DWARF_RETURN_ADDRESS] = at.pc;
    event.registers.columns[DWARF_STACK] = at.stack;
    event.stack = read_process_memory(waiter->tid, at.stack, waits->stack_bytes, &waits->stack);
    blocked_read(waiter->pid, waiter->tid, &after);
    if (memcmp(&at, &after, sizeof at) != 0)
        return 0;
    waiter->spot.stack = collector_user_stack(waits->collector, &event);
    return time;
}

uint64_t waits_look(Waits *waits, uint64_t now)
{
    uint64_t slice = MAX((uint64_t)LEAST_SLICE, waits->alive * SLICE_PER_THREAD);
    VEC_EACH (waiter, &waits->all) {
        if (waiter->phase == PHASE_BLOCKED && !waiter->seen_at) {
            waiter->seen_at = find_spot(waits, waiter, now);
        } else if (waiter->phase != PHASE_GONE && now > waiter->since + slice) {
            settle(waits, waiter, now, false);
        }
    }
    uint64_t longest = MAX((uint64_t)LONGEST_PAUSE, waits->alive * PAUSE_PER_THREAD);
    waits->pause = MAX(waits->has_new_wait ? 0 : MIN(waits->pause * 5 / 4, longest), waits->period);
    waits->has_new_wait = false;
    return waits->pause;
}

void waits_finish(Waits *waits, uint64_t now)
{
    VEC_EACH (waiter, &waits->all)
        end_thread(waits, waiter, now);
    VEC_FREE(&waits->all);
    map_deinit(&waits->by_tid);
    VEC_FREE(&waits->stack);
}
