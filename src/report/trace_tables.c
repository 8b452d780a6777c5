#include "report/trace_tables.h"

#include "trace/calls.h"
#include "trace/io.h"
#include "trace/locks.h"
#include "trace/threads.h"

#include <math.h>

enum {
    MAX_INDENT = 60
};

typedef struct {
    uint32_t rank;  // the lower comes first, and then the larger of each of these two
    uint64_t time, count;
    uint32_t index;
} RowOrder;

typedef VEC(RowOrder) RowOrders;

static int compare_rows(const void *left, const void *right)
{
    const RowOrder *a = left;
    const RowOrder *b = right;
    return a->rank != b->rank     ? COMPARE(a->rank, b->rank)
           : a->time != b->time   ? COMPARE(b->time, a->time)
           : a->count != b->count ? COMPARE(b->count, a->count)
                                  : COMPARE(a->index, b->index);
}

static void note_rows_left(const TraceView *view, size_t count)
{
    VEC_PUSH(view->notes, xformat("%zu more rows; --limit 0 shows all", count));
}

static void sort_rows(const TraceView *view, RowOrders *rows)
{
    VEC_SORT(rows, compare_rows);
    if (view->max_rows && rows->count > view->max_rows) {
        note_rows_left(view, rows->count - view->max_rows);
        rows->count = view->max_rows;
    }
}

static void put_count(Table *table, const char *key, const char *title, uint64_t count)
{
    table_put(table, key, title, CELL_MAYBE, (Cell){.number = count});
}

static void put_text(Table *table, const char *key, const char *title, const char *text)
{
    table_put(table, key, title, CELL_TEXT, (Cell){.text = text});
}

// JSON gets every digit. `ns` may be NO_NUMBER.
static void put_time(Table *table, const char *key, const char *title, uint64_t ns)
{
    put_count(table, key, NULL, ns);
    table_put(table, NULL, title, CELL_TIME, (Cell){.real = ns == NO_NUMBER ? NAN : (double)ns});
}

static uint64_t percentile(const Histogram *histogram, double share)
{
    return histogram->count ? histogram_percentile(histogram, share) : NO_NUMBER;
}

static void put_durations(Table *table, const Histogram *durations)
{
    put_time(table, "min_ns", NULL, durations->count ? durations->least : NO_NUMBER);
    put_time(table, "p50_ns", "median", percentile(durations, 0.5));
    put_time(table, "p90_ns", NULL, percentile(durations, 0.9));
    put_time(table, "p99_ns", "p99", percentile(durations, 0.99));
    put_time(table, "max_ns", "max", percentile(durations, 1));
}

static void put_call_row(const TraceView *view, uint32_t index, const CallCosts *costs,
                         bool any_omitted, Table *table)
{
    const Trace *trace = view->trace;
    const TraceName *name = &trace->names.items[index];
    put_count(table, "count", "calls", costs->recorded + costs->omitted);
    put_count(table, "recorded", any_omitted ? "recorded" : NULL, costs->recorded);
    put_time(table, "total_ns", "total", costs->total_ns);
    put_time(table, "self_ns", "self", costs->self_ns);
    put_durations(table, &costs->durations);
    put_text(table, "group", NULL, group_names[name->group]);
    put_text(table, "module", NULL, module_of_name(trace, index));
    Buffer address = {0};
    if (name->place != NONE) {
        buffer_format(&address, "0x%llx",
                      (unsigned long long)trace->places.items[name->place].address);
        buffer_string(&address, "");
    }
    put_text(table, "address", NULL, (char *)address.items);
    VEC_FREE(&address);
    table_put(table, "muted", NULL, CELL_FLAG, (Cell){.number = name->omitted[OMITTED_MUTED] > 0});
    put_text(table, "name", "name", name->text);
    table_end_row(table);
}

Error *tabulate_calls(const TraceView *view, Table *table)
{
    CallSummary summary;
    Error *error = summarize_trace_calls(view->trace, view->filter, false, &summary);
    RowOrders rows = {0};
    bool any_omitted = false;
    for (uint32_t i = 0; !error && i < summary.by_name.count; i++) {
        const CallCosts *costs = &summary.by_name.items[i];
        any_omitted |= costs->omitted > 0;
        if (costs->recorded || costs->omitted)
            VEC_PUSH(&rows, {0, costs->total_ns, costs->recorded + costs->omitted, i});
    }
    sort_rows(view, &rows);
    VEC_EACH (row, &rows)
        put_call_row(view, row->index, &summary.by_name.items[row->index], any_omitted, table);
    VEC_FREE(&rows);
    call_summary_deinit(&summary);
    return error;
}

static void put_tree_row(const TraceView *view, const TraceTreeNode *node, size_t depth,
                         Table *table)
{
    const char *name = view->trace->names.items[node->name].text;
    char *indented = xformat("%*s%s", 2 * (int)MIN(depth, MAX_INDENT), "", name);
    put_count(table, "count", "calls", node->count);
    put_time(table, "total_ns", "total", node->total_ns);
    put_time(table, "self_ns", "self", node->self_ns);
    put_count(table, "depth", NULL, depth);
    put_text(table, "name", NULL, name);
    put_text(table, NULL, "name", indented);
    table_end_row(table);
    free(indented);
}

// With a limit, the heaviest nodes stay. None is heavier than its parent, which comes first.
static void choose_nodes(const TraceView *view, const CallSummary *summary, RowOrders *rows)
{
    for (uint32_t i = 0; i < summary->tree.count; i++)
        if (summary->tree.items[i].count)
            VEC_PUSH(rows, {0, summary->tree.items[i].total_ns, 0, i});
    sort_rows(view, rows);
    VEC_EACH (row, rows)
        row->rank = summary->tree.items[row->index].parent + 1;
    VEC_SORT(rows, compare_rows);
}

static void put_tree(const TraceView *view, const CallSummary *summary, Table *table)
{
    RowOrders rows = {0};
    choose_nodes(view, summary, &rows);
    U32Vec first_child = {0};  // by rank
    VEC_RESERVE(&first_child, summary->tree.count + 1);
    memset(first_child.items, 0xff, (summary->tree.count + 1) * sizeof(uint32_t));
    for (uint32_t i = (uint32_t)rows.count; i-- > 0;)
        first_child.items[rows.items[i].rank] = i;
    U32Vec path = {0};  // the next row at each depth
    VEC_PUSH(&path, first_child.items[0]);
    while (path.count) {
        uint32_t at = VEC_LAST(&path);
        if (at == NONE) {
            path.count--;
            continue;
        }
        const RowOrder *row = &rows.items[at];
        put_tree_row(view, &summary->tree.items[row->index], path.count - 1, table);
        VEC_LAST(&path) = at + 1 < rows.count && row[1].rank == row->rank ? at + 1 : NONE;
        VEC_PUSH(&path, first_child.items[row->index + 1]);
    }
    VEC_FREE(&path);
    VEC_FREE(&first_child);
    VEC_FREE(&rows);
}

Error *tabulate_call_tree(const TraceView *view, Table *table)
{
    CallSummary summary;
    Error *error = summarize_trace_calls(view->trace, view->filter, true, &summary);
    if (!error)
        put_tree(view, &summary, table);
    if (summary.beyond_tree)
        VEC_PUSH(view->notes,
                 xformat("the tree is full, and lacks %llu calls; narrow it with --name",
                         (unsigned long long)summary.beyond_tree));
    call_summary_deinit(&summary);
    return error;
}

static const char *const lock_kinds[] = {"mutex", "rwlock", "condition", "semaphore", "barrier"};

static void put_lock_costs(const TraceView *view, const TraceLock *lock, const LockCosts *costs,
                           Table *table)
{
    bool has_holders = lock->kind <= LOCK_RWLOCK;
    put_text(table, "name", "lock", name_of_object(view->places, lock->object));
    put_text(table, "kind", "kind", lock_kinds[lock->kind]);
    put_count(table, "pid", NULL, lock->pid);
    put_count(table, "count", "count", costs->count);
    put_count(table, "contended", "contended", has_holders ? costs->contended : NO_NUMBER);
    put_count(table, "failed", NULL, costs->failed);
    put_time(table, "total_ns", "waited", costs->wait_ns);
    put_time(table, "hold_ns", "held", has_holders ? costs->hold_ns : NO_NUMBER);
}

static void put_lock_row(const TraceView *view, const LockTracker *tracker, const TraceLock *lock,
                         Table *table)
{
    const LockUse *holder =
        lock->worst_holder == NONE ? NULL : &tracker->uses.items[lock->worst_holder];
    const LockUse *waiter =
        lock->worst_waiter == NONE ? NULL : &tracker->uses.items[lock->worst_waiter];
    put_lock_costs(view, lock, &lock->costs, table);
    put_time(table, "max_wait_ns", "max wait", lock->longest_wait_ns);
    put_time(table, "max_hold_ns", NULL,
             lock->kind <= LOCK_RWLOCK ? lock->longest_hold_ns : NO_NUMBER);
    put_text(table, "holder", "worst holder",
             holder ? name_of_thread(view->places, holder->thread) : NULL);
    put_count(table, "holder_tid", NULL,
              holder ? view->trace->threads.items[holder->thread].tid : NO_NUMBER);
    put_text(table, "holder_site", "taken at",
             holder ? name_of_site(view->places, holder->site) : NULL);
    put_text(table, "waiter", NULL, waiter ? name_of_thread(view->places, waiter->thread) : NULL);
    put_text(table, "waiter_site", NULL, waiter ? name_of_site(view->places, waiter->site) : NULL);
    table_end_row(table);
}

static void put_use_row(const TraceView *view, const LockTracker *tracker, const LockUse *use,
                        Table *table)
{
    const TraceLock *lock = &tracker->locks.items[use->lock];
    put_lock_costs(view, lock, &use->costs, table);
    put_time(table, "blocking_ns", "kept waiting",
             lock->kind <= LOCK_RWLOCK ? use->costs.blocking_ns : NO_NUMBER);
    put_text(table, "thread", "thread", name_of_thread(view->places, use->thread));
    put_count(table, "tid", NULL, view->trace->threads.items[use->thread].tid);
    put_text(table, "site", "site", name_of_site(view->places, use->site));
    table_end_row(table);
}

// Waiting on a condition is often just being idle, so true locks come first.
static void add_lock_order(RowOrders *rows, LockKind kind, const LockCosts *costs, uint64_t time,
                           uint32_t index)
{
    if (costs->count || costs->failed || time)
        VEC_PUSH(rows, {kind > LOCK_RWLOCK ? 1 : time ? 0 : 2, time, costs->count, index});
}

static Error *tabulate_locking(const TraceView *view, bool by_use, Table *table)
{
    LockTracker tracker;
    Error *error = summarize_locks(view->trace, view->filter, &tracker);
    RowOrders rows = {0};
    for (uint32_t i = 0; !error && !by_use && i < tracker.locks.count; i++) {
        const TraceLock *lock = &tracker.locks.items[i];
        add_lock_order(&rows, lock->kind, &lock->costs, lock->costs.wait_ns, i);
    }
    for (uint32_t i = 0; !error && by_use && i < tracker.uses.count; i++) {
        const LockUse *use = &tracker.uses.items[i];
        add_lock_order(&rows, tracker.locks.items[use->lock].kind, &use->costs,
                       use->costs.wait_ns + use->costs.blocking_ns, i);
    }
    sort_rows(view, &rows);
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
    RowOrders rows = {0};
    for (uint32_t i = 0; !error && i < summary.rows.count; i++)
        VEC_PUSH(&rows, {0, summary.rows.items[i].total_ns, summary.rows.items[i].count, i});
    sort_rows(view, &rows);
    VEC_EACH (row, &rows) {
        const IoCosts *costs = &summary.rows.items[row->index];
        put_text(table, "name", "call", view->trace->names.items[costs->name].text);
        put_count(table, "count", "count", costs->count);
        put_count(table, "failed", "failed", costs->failed);
        table_put(table, "bytes", "bytes", CELL_SIZE, (Cell){.number = costs->bytes});
        put_count(table, "p50_bytes", "median size", percentile(&costs->sizes, 0.5));
        put_count(table, "max_bytes", NULL, percentile(&costs->sizes, 1));
        put_time(table, "total_ns", "total", costs->total_ns);
        put_durations(table, &costs->durations);
        if (by_file)
            put_text(table, "file", "file", *costs->file ? costs->file : NULL);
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
    RowOrders rows = {0};
    for (uint32_t i = 0; i < view->trace->threads.count; i++)
        if (wants_thread(view->filter, i))
            VEC_PUSH(&rows, {0, ~view->trace->threads.items[i].start, 0, i});
    sort_rows(view, &rows);
    Error *error = NULL;
    for (size_t i = 0; i < rows.count && !error; i++) {
        const TraceThread *thread = &view->trace->threads.items[rows.items[i].index];
        ThreadTimes times;
        error = summarize_thread(view->trace, view->filter, rows.items[i].index, &times);
        put_text(table, "name", "thread", thread->name);
        put_count(table, "pid", NULL, thread->pid);
        put_count(table, "tid", NULL, thread->tid);
        char *ids = xformat("%u/%u", thread->pid, thread->tid);
        put_text(table, NULL, "pid/tid", ids);
        free(ids);
        put_count(table, "count", "events", times.events);
        put_time(table, "start_ns", "start", thread->start);
        put_time(table, "total_ns", "lifetime", times.total_ns);
        put_time(table, "cpu_ns", "cpu", thread->cpu_ns ? thread->cpu_ns : NO_NUMBER);
        put_time(table, "running_ns", "running", times.running_ns);
        put_time(table, "waiting_ns", NULL, times.total_ns - times.running_ns);
        put_time(table, "lock_ns", "locks", times.waiting_ns[WAITS_FOR_LOCK]);
        put_time(table, "signal_ns", "conditions", times.waiting_ns[WAITS_FOR_SIGNAL]);
        put_time(table, "io_ns", "io", times.waiting_ns[WAITS_FOR_IO]);
        put_time(table, "sleep_ns", "sleep+join", times.waiting_ns[WAITS_OTHERWISE]);
        table_end_row(table);
    }
    VEC_FREE(&rows);
    return error;
}
