#include "report/trace_choice.h"
#include "trace/summary/calls.h"
#include "trace/tables/tables.h"
#include "view/page.h"
#include "view/timeline.h"

enum {
    MOST_TREE_NODES = 100000,
    MOST_ROWS = 1000,
};

typedef struct {
    Buffer *out;
    Trace trace;
    TraceFilter filter;
    TracePlaces places;
    CallSummary calls;
    StringVec notes;
} Tracing;

// The least total that a node needs to be among those kept.
static uint64_t least_total(const CallSummary *calls)
{
    if (calls->tree.count <= MOST_TREE_NODES)
        return 0;
    U64Vec totals = {0};
    VEC_RESERVE(&totals, calls->tree.count);
    VEC_EACH (node, &calls->tree)
        VEC_PUSH(&totals, node->total_ns);
    VEC_SORT(&totals, compare_by_key);
    uint64_t least = totals.items[totals.count - MOST_TREE_NODES] + 1;
    VEC_FREE(&totals);
    return least;
}

static void write_call_tree(Tracing *tracing)
{
    Buffer *out = tracing->out;
    const CallSummary *calls = &tracing->calls;
    uint64_t least = least_total(calls);
    uint32_t *numbers = xcalloc(calls->tree.count + 1, sizeof *numbers);  // from 1
    uint32_t count = 0;
    json_open(out, "calls", '[');
    VEC_EACH (node, &calls->tree) {
        uint32_t parent = node->parent == NONE ? 0 : numbers[node->parent];
        if (!node->count || node->total_ns < least || (!parent && node->parent != NONE))
            continue;
        numbers[node - calls->tree.items] = ++count;
        json_open(out, NULL, '[');
        json_index(out, NULL, parent - 1);
        json_index(out, NULL, node->name);
        json_count(out, NULL, node->count);
        json_count(out, NULL, node->total_ns);
        json_count(out, NULL, node->self_ns);
        json_close(out, ']');
    }
    json_close(out, ']');
    free(numbers);
    if (least || calls->beyond_tree)
        VEC_PUSH(
            &tracing->notes,
            xformat("The call tree is cut to %u paths; those that it shows are exact.", count));
}

static void write_omitted(Tracing *tracing)
{
    Buffer *out = tracing->out;
    json_open(out, "omitted", '[');
    for (size_t name = 0; name < tracing->calls.by_name.count; name++) {
        const CallCosts *costs = &tracing->calls.by_name.items[name];
        if (!costs->omitted)
            continue;
        json_open(out, NULL, '[');
        json_count(out, NULL, name);
        json_count(out, NULL, costs->recorded);
        json_count(out, NULL, costs->omitted);
        json_close(out, ']');
    }
    json_close(out, ']');
}

static void write_functions(Buffer *out, const Trace *trace)
{
    JSON_LIST(out, "modules", module, &trace->modules, json_text, module->path);
    json_open(out, "functions", '[');
    VEC_EACH (name, &trace->names) {
        if (name->place == NONE)
            continue;
        json_open(out, NULL, '[');
        json_count(out, NULL, (uint64_t)(name - trace->names.items));
        json_count(out, NULL, trace->places.items[name->place].module);
        json_address(out, NULL, trace->places.items[name->place].address);
        json_close(out, ']');
    }
    json_close(out, ']');
}

// The very table that `hone events --summary` prints.
static Error *write_table(Tracing *tracing, const char *key, TraceTabulator *tabulate)
{
    StringVec notes = {0};
    Table table = {0};
    Buffer text = {0};
    Error *error = tabulate(
        &(TraceView){&tracing->trace, &tracing->filter, &tracing->places, MOST_ROWS, &notes},
        &table);
    table_write_json(&table, &text);
    text.count--;  // the end of the line
    json_literal(tracing->out, key, buffer_text(&text));
    VEC_EACH (note, &notes)
        VEC_PUSH(&tracing->notes, xformat("hone events --summary %s: %s", key, *note));
    string_vec_free(&notes);
    VEC_FREE(&text);
    table_deinit(&table);
    return error;
}

static Error *write_trace(Tracing *tracing)
{
    Buffer *out = tracing->out;
    const Trace *trace = &tracing->trace;
    const TraceFilter *filter = &tracing->filter;
    TRY(summarize_trace_calls(trace, filter, true, &tracing->calls));
    note_trace_gaps(trace, &tracing->notes);
    json_open(out, NULL, '{');
    json_text(out, "path", trace->path);
    json_command(out, "command", &trace->command);
    json_count(out, "start", filter->from);
    json_count(out, "end", MIN(filter->to, trace->duration));
    TRY(write_trace_timeline(out, &tracing->places, filter));
    write_call_tree(tracing);
    write_omitted(tracing);
    write_functions(out, trace);
    json_open(out, "tables", '{');
    TRY(write_table(tracing, "locks", tabulate_locks));
    TRY(write_table(tracing, "io", tabulate_io_files));
    TRY(write_table(tracing, "threads", tabulate_threads));
    TRY(write_table(tracing, "memory", tabulate_memory));
    json_close(out, '}');
    char *death = describe_death(trace);
    json_text(out, "death", death);
    free(death);
    note_stale_modules(&tracing->places, &tracing->notes);
    json_texts(out, "notes", &tracing->notes);
    json_close(out, '}');
    return NULL;
}

Error *page_add_trace(Page *page, const char *path)
{
    Tracing tracing = {.out = &page->traces};
    Error *error = trace_open(path, &tracing.trace);
    if (!error)
        error =
            choose_trace_events(&page->options->samples.filter, &tracing.trace, &tracing.filter);
    if (!error) {
        trace_places_init(&tracing.places, &tracing.trace);
        error = write_trace(&tracing);
        trace_places_deinit(&tracing.places);
    }
    note_warnings(page->progress, &tracing.notes);
    call_summary_deinit(&tracing.calls);
    string_vec_free(&tracing.notes);
    filter_deinit(&tracing.filter);
    trace_close(&tracing.trace);
    return error;
}
