// The tables of calls.
#include "trace/summary/calls.h"
#include "trace/tables/rows.h"

enum {
    MAX_INDENT = 60
};

static void put_call_row(const TraceView *view, uint32_t index, const CallCosts *costs,
                         bool any_omitted, Table *table)
{
    const Trace *trace = view->trace;
    const TraceName *name = &trace->names.items[index];
    table_put_count(table, "count", "calls", costs->recorded + costs->omitted);
    table_put_count(table, "recorded", any_omitted ? "recorded" : NULL, costs->recorded);
    put_time_cell(table, "total_ns", "total", costs->total_ns);
    put_time_cell(table, "self_ns", "self", costs->self_ns);
    put_duration_cells(table, &costs->durations);
    table_put_text(table, "group", NULL, group_names[name->group]);
    table_put_text(table, "module", NULL, module_of_name(trace, index));
    Buffer address = {0};
    if (name->place != NONE) {
        buffer_format(&address, "0x%llx",
                      (unsigned long long)trace->places.items[name->place].address);
        buffer_string(&address, "");
    }
    table_put_text(table, "address", NULL, (char *)address.items);
    VEC_FREE(&address);
    table_put(table, "muted", NULL, CELL_FLAG, (Cell){.number = name->omitted[OMITTED_MUTED] > 0});
    table_put_text(table, "name", "name", name->text);
    table_end_row(table);
}

Error *tabulate_calls(const TraceView *view, Table *table)
{
    CallSummary summary;
    Error *error = summarize_trace_calls(view->trace, view->filter, false, &summary);
    RankedRows rows = {0};
    bool any_omitted = false;
    for (uint32_t i = 0; !error && i < summary.by_name.count; i++) {
        const CallCosts *costs = &summary.by_name.items[i];
        any_omitted |= costs->omitted > 0;
        if (costs->recorded || costs->omitted)
            VEC_PUSH(&rows, {0, costs->total_ns, costs->recorded + costs->omitted, i});
    }
    sort_trace_rows(view, &rows);
    VEC_EACH (row, &rows)
        put_call_row(view, row->index, &summary.by_name.items[row->index], any_omitted, table);
    VEC_FREE(&rows);
    call_summary_deinit(&summary);
    return error;
}

static void put_tree_row(const TraceView *view, const TraceTreeNode *node, size_t depth,
                         Table *table)
{
    bool is_known = node->name != NONE;
    const char *name = is_known ? view->trace->names.items[node->name].text : UNKNOWN_CALLER;
    char *indented = xformat("%*s%s", 2 * (int)MIN(depth, MAX_INDENT), "", name);
    table_put_count(table, "count", "calls", is_known ? node->count : NO_NUMBER);
    put_time_cell(table, "total_ns", "total", node->total_ns);
    put_time_cell(table, "self_ns", "self", is_known ? node->self_ns : NO_NUMBER);
    table_put_count(table, "depth", NULL, depth);
    table_put_text(table, "name", NULL, name);
    table_put_text(table, NULL, "name", indented);
    table_end_row(table);
    free(indented);
}

// With a limit, the heaviest nodes stay. None is heavier than its parent, which comes first.
static void choose_nodes(const TraceView *view, const CallSummary *summary, RankedRows *rows)
{
    for (uint32_t i = 0; i < summary->tree.count; i++)
        if (summary->tree.items[i].count)
            VEC_PUSH(rows, {0, summary->tree.items[i].total_ns, 0, i});
    sort_trace_rows(view, rows);
    VEC_EACH (row, rows)
        row->rank = summary->tree.items[row->index].parent + 1;
    VEC_SORT(rows, compare_row_orders);
}

static void put_tree(const TraceView *view, const CallSummary *summary, Table *table)
{
    RankedRows rows = {0};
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
        if (at >= rows.count) {
            path.count--;
            continue;
        }
        const RankedRow *row = &rows.items[at];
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
    if (!view->trace->marks_indirect_calls && trace_omitted(view->trace, OMITTED_MUTED))
        VEC_PUSH(
            view->notes,
            xstrdup("in this older trace, what a muted function called stands under its caller"));
    if (summary.beyond_tree)
        VEC_PUSH(view->notes,
                 xformat("the tree is full, and lacks %llu calls; narrow it with --name",
                         (unsigned long long)summary.beyond_tree));
    call_summary_deinit(&summary);
    return error;
}
