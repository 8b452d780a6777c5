// The tables of locks, I/O and threads.
#include "trace/summary/io.h"
#include "trace/summary/locks.h"
#include "trace/summary/threads.h"
#include "trace/tables/rows.h"

static const char *const lock_kinds[] = {"mutex",     "rwlock",  "condition",
                                         "semaphore", "barrier", "futex"};

static void put_longest(const TraceView *view, Longest longest, Table *table)
{
    table_put_count(table, "longest_tid", NULL,
                    longest.ns ? view->trace->threads.items[longest.thread].tid : NO_NUMBER);
    table_put_count(table, "longest_end_ns", NULL, longest.ns ? longest.end : NO_NUMBER);
}

static void put_lock_costs(const TraceView *view, const TraceLock *lock, const LockCosts *costs,
                           Table *table)
{
    bool has_holders = lock->kind <= LOCK_RWLOCK;
    table_put_text(table, "name", "lock", name_of_object(view->places, lock->object));
    table_put_text(table, "kind", "kind", lock_kinds[lock->kind]);
    table_put_count(table, "pid", NULL, lock->pid);
    table_put_count(table, "count", "count", costs->count);
    table_put_count(table, "contended", "contended", has_holders ? costs->contended : NO_NUMBER);
    table_put_count(table, "failed", NULL, costs->failed);
    put_time_cell(table, "total_ns", "waited", costs->wait_ns);
    put_time_cell(table, "hold_ns", "held", has_holders ? costs->hold_ns : NO_NUMBER);
}

static void put_lock_row(const TraceView *view, const LockTracker *tracker, const TraceLock *lock,
                         Table *table)
{
    const LockUse *holder =
        lock->worst_holder == NONE ? NULL : &tracker->uses.items[lock->worst_holder];
    const LockUse *waiter =
        lock->worst_waiter == NONE ? NULL : &tracker->uses.items[lock->worst_waiter];
    put_lock_costs(view, lock, &lock->costs, table);
    put_time_cell(table, "max_wait_ns", "max wait", lock->longest_wait.ns);
    put_longest(view, lock->longest_wait, table);
    put_time_cell(table, "max_hold_ns", NULL,
                  lock->kind <= LOCK_RWLOCK ? lock->longest_hold_ns : NO_NUMBER);
    table_put_text(table, "holder", "worst holder",
                   holder ? name_of_thread(view->places, holder->thread) : NULL);
    table_put_count(table, "holder_tid", NULL,
                    holder ? view->trace->threads.items[holder->thread].tid : NO_NUMBER);
    table_put_text(table, "holder_site", "taken at",
                   holder ? name_of_site(view->places, holder->site) : NULL);
    table_put_text(table, "waiter", NULL,
                   waiter ? name_of_thread(view->places, waiter->thread) : NULL);
    table_put_count(table, "waiter_tid", NULL,
                    waiter ? view->trace->threads.items[waiter->thread].tid : NO_NUMBER);
    table_put_text(table, "waiter_site", NULL,
                   waiter ? name_of_site(view->places, waiter->site) : NULL);
    table_end_row(table);
}

static void put_use_row(const TraceView *view, const LockTracker *tracker, const LockUse *use,
                        Table *table)
{
    const TraceLock *lock = &tracker->locks.items[use->lock];
    put_lock_costs(view, lock, &use->costs, table);
    put_time_cell(table, "blocking_ns", "kept waiting",
                  lock->kind <= LOCK_RWLOCK ? use->costs.blocking_ns : NO_NUMBER);
    table_put_text(table, "thread", "thread", name_of_thread(view->places, use->thread));
    table_put_count(table, "tid", NULL, view->trace->threads.items[use->thread].tid);
    table_put_text(table, "site", "site", name_of_site(view->places, use->site));
    table_end_row(table);
}

// Waiting on a condition is often just being idle, so true locks come first.
static void add_lock_order(RankedRows *rows, LockKind kind, const LockCosts *costs, uint64_t time,
                           uint32_t index)
{
    if (costs->count || costs->failed || time)
        VEC_PUSH(rows, {kind > LOCK_RWLOCK ? 1 : time ? 0 : 2, time, costs->count, index});
}

static Error *tabulate_locking(const TraceView *view, bool by_use, Table *table)
{
    LockTracker tracker;
    Error *error = summarize_locks(view->trace, view->filter, &tracker);
    RankedRows rows = {0};
    for (uint32_t i = 0; !error && !by_use && i < tracker.locks.count; i++) {
        const TraceLock *lock = &tracker.locks.items[i];
        add_lock_order(&rows, lock->kind, &lock->costs, lock->costs.wait_ns, i);
    }
    for (uint32_t i = 0; !error && by_use && i < tracker.uses.count; i++) {
        const LockUse *use = &tracker.uses.items[i];
        add_lock_order(&rows, tracker.locks.items[use->lock].kind, &use->costs,
                       use->costs.wait_ns + use->costs.blocking_ns, i);
    }
    sort_trace_rows(view, &rows);
    VEC_EACH (row, &rows) {
        if (by_use)
            put_use_row(view, &tracker, &tracker.uses.items[row->index], table);
        else
            put_lock_row(view, &tracker, &tracker.locks.items[row->index], table);
    }
    if (tracker.untracked)
        VEC_PUSH(view->notes,
                 xformat("there are too many locks to follow, so %llu events are left out",
                         (unsigned long long)tracker.untracked));
    VEC_FREE(&rows);
    lock_tracker_deinit(&tracker);
    return error;
}

Error *tabulate_locks(const TraceView *view, Table *table)
{
    return tabulate_locking(view, false, table);
}

Error *tabulate_lock_sites(const TraceView *view, Table *table)
{
    return tabulate_locking(view, true, table);
}

static Error *tabulate_io_by(const TraceView *view, bool by_file, Table *table)
{
    IoSummary summary;
    Error *error = summarize_io(view->trace, view->filter, by_file, &summary);
    RankedRows rows = {0};
    for (uint32_t i = 0; !error && i < summary.rows.count; i++)
        VEC_PUSH(&rows, {0, summary.rows.items[i].total_ns, summary.rows.items[i].count, i});
    sort_trace_rows(view, &rows);
    VEC_EACH (row, &rows) {
        const IoCosts *costs = &summary.rows.items[row->index];
        table_put_text(table, "name", "call", view->trace->names.items[costs->name].text);
        table_put_count(table, "count", "count", costs->count);
        table_put_count(table, "failed", "failed", costs->failed);
        table_put(table, "bytes", "bytes", CELL_SIZE, (Cell){.number = costs->bytes});
        table_put_count(table, "p50_bytes", "median size", percentile_cell(&costs->sizes, 0.5));
        table_put_count(table, "max_bytes", NULL, percentile_cell(&costs->sizes, 1));
        put_time_cell(table, "total_ns", "total", costs->total_ns);
        put_duration_cells(table, &costs->durations);
        put_longest(view, costs->longest, table);
        if (by_file)
            table_put_text(table, "file", "file", *costs->file ? costs->file : NULL);
        table_end_row(table);
    }
    VEC_FREE(&rows);
    io_summary_deinit(&summary);
    return error;
}

Error *tabulate_io(const TraceView *view, Table *table)
{
    return tabulate_io_by(view, false, table);
}

Error *tabulate_io_files(const TraceView *view, Table *table)
{
    return tabulate_io_by(view, true, table);
}

Error *tabulate_threads(const TraceView *view, Table *table)
{
    RankedRows rows = {0};
    ThreadTimes *all = xcalloc(view->trace->threads.count + 1, sizeof *all);
    ThreadTimes sum = {0};
    Error *error = NULL;
    for (uint32_t i = 0; i < view->trace->threads.count && !error; i++) {
        if (!wants_thread(view->filter, i))
            continue;
        VEC_PUSH(&rows, {0, ~view->trace->threads.items[i].start, 0, i});
        error = summarize_thread(view->trace, view->filter, i, &all[i]);
        sum.total_ns += all[i].total_ns;
        sum.running_ns += all[i].running_ns;
    }
    table_add_figure(table, "total_ns", CELL_COUNT, (Cell){.number = sum.total_ns});
    table_add_figure(table, "running_ns", CELL_COUNT, (Cell){.number = sum.running_ns});
    sort_trace_rows(view, &rows);
    for (size_t i = 0; i < rows.count && !error; i++) {
        const TraceThread *thread = &view->trace->threads.items[rows.items[i].index];
        ThreadTimes times = all[rows.items[i].index];
        table_put_text(table, "name", "thread", thread->name);
        table_put_count(table, "pid", NULL, thread->pid);
        table_put_count(table, "tid", NULL, thread->tid);
        char *ids = xformat("%u/%u", thread->pid, thread->tid);
        table_put_text(table, NULL, "pid/tid", ids);
        free(ids);
        table_put_count(table, "count", "events", times.events);
        put_time_cell(table, "start_ns", "start", thread->start);
        put_time_cell(table, "total_ns", "lifetime", times.total_ns);
        put_time_cell(table, "cpu_ns", NULL, thread->cpu_ns ? thread->cpu_ns : NO_NUMBER);
        put_time_cell(table, "running_ns", "running", times.running_ns);
        table_put(table, "running_estimated", NULL, CELL_FLAG,
                  (Cell){.number = times.is_estimated});
        table_put_text(table, NULL, "", times.is_estimated ? "~" : "");
        put_time_cell(table, "waiting_ns", NULL, times.total_ns - times.running_ns);
        put_time_cell(table, "lock_ns", "locks", times.waiting_ns[WAITS_FOR_LOCK]);
        put_time_cell(table, "signal_ns", "conditions", times.waiting_ns[WAITS_FOR_SIGNAL]);
        put_time_cell(table, "io_ns", "io", times.waiting_ns[WAITS_FOR_IO]);
        put_time_cell(table, "sleep_ns", "sleep+join", times.waiting_ns[WAITS_OTHERWISE]);
        put_time_cell(table, "ready_ns", "ready", times.ready_ns);
        put_time_cell(table, "other_ns", "other", times.other_ns);
        table_end_row(table);
    }
    free(all);
    VEC_FREE(&rows);
    return error;
}
