#include "cli/options/sample.h"
#include "cli/results.h"
#include "trace/tables/listing.h"

#include <unistd.h>

#define GROUP_LIST "functions, sync, io, memory, process and user"

enum {
    TERMINAL_ROWS = 30
};

static const Option option_summary = {
    .name = "summary",
    .letter = 's',
    .kind = VALUE_TEXT,
    .value = "KIND",
    .help = "calls, locks, io, threads or memory, in place of the events",
};
static const Option option_tree = {.name = "tree", .help = "summarize calls as a tree"};
static const Option option_sites = {
    .name = "sites",
    .help = "summarize locks by thread and call site",
};
static const Option option_files = {.name = "files", .help = "summarize io by file"};
static const Option option_events_from = {
    .name = "from",
    .kind = VALUE_TEXT,
    .value = "TIME",
    .help = "only from this time on, such as 2.5 (seconds) or 300ms",
};
static const Option option_events_to = {
    .name = "to",
    .kind = VALUE_TEXT,
    .value = "TIME",
    .help = "only up to this time",
};
static const Option option_thread = {
    .name = "thread",
    .letter = 't',
    .kind = VALUE_TEXT,
    .value = "ID|GLOB",
    .help = "only this thread, or those with such a name",
    .repeats = true,
};
static const Option option_groups = {
    .name = "groups",
    .letter = 'g',
    .kind = VALUE_TEXT,
    .value = "LIST",
    .help = "only these of " GROUP_LIST,
    .repeats = true,
};
static const Option option_name = {
    .name = "name",
    .kind = VALUE_TEXT,
    .value = "GLOB",
    .help = "only events with such a name",
    .repeats = true,
};
static const Option option_limit =
    LIMIT_OPTION("show at most so many; 0 for all (default: 30 in a summary on a terminal)");

static const char *const summary_names[] = {"calls", "locks", "io", "threads", "memory"};

static const struct {
    TraceTabulator *plain, *detailed;
    const Option *detail;
    const char *hint;  // if it is empty
} summaries[] = {
    {tabulate_calls, tabulate_call_tree, &option_tree, "no calls"},
    {tabulate_locks, tabulate_lock_sites, &option_sites, "no locks; they need the group sync"},
    {tabulate_io, tabulate_io_files, &option_files, "no I/O; it needs the group io"},
    {tabulate_threads, NULL, NULL, "no threads"},
    {tabulate_memory, NULL, NULL, "no allocations; they need the group memory"},
};

typedef struct {
    size_t summary;  // past the last for the events themselves
    unsigned groups;
    TraceFilter filter;
    StringVec threads, names;
} Query;

static Error *read_summary(Call *call, size_t *summary)
{
    *summary = COUNT_OF(summaries);
    TRY(read_choice(call, &option_summary, summary_names, COUNT_OF(summary_names), summary));
    for (size_t i = 0; i < COUNT_OF(summaries); i++) {
        if (!summaries[i].detail || !call_has(call, summaries[i].detail))
            continue;
        if (*summary != i && *summary < COUNT_OF(summaries))
            return usage_error(call, "--%s goes with --summary %s", summaries[i].detail->name,
                               summary_names[i]);
        *summary = i;
    }
    return NULL;
}

static Error *read_groups(Call *call, unsigned *groups)
{
    StringVec words = {0};
    VEC_EACH (setting, &call->settings)
        if (setting->option == &option_groups)
            split_words(setting->text, &words);
    *groups = words.count ? 0 : ~0U;
    Error *error = NULL;
    for (size_t i = 0; i < words.count && !error; i++) {
        TraceGroup group = 0;
        while (group < TRACE_GROUP_COUNT && strcmp(words.items[i], group_names[group]) != 0)
            group++;
        *groups |= 1U << group;
        if (group == TRACE_GROUP_COUNT)
            error =
                usage_error(call, "unknown group '%s'; choose from " GROUP_LIST, words.items[i]);
    }
    string_vec_free(&words);
    return error;
}

static Error *read_query(Call *call, Query *query)
{
    TRY(read_summary(call, &query->summary));
    TRY(read_time(call, &option_events_from, &query->filter.from));
    TRY(read_time(call, &option_events_to, &query->filter.to));
    if (query->filter.to < query->filter.from)
        return usage_error(call, "--to must be later than --from");
    call_texts(call, &option_thread, &query->threads);
    call_texts(call, &option_name, &query->names);
    return read_groups(call, &query->groups);
}

static bool is_filtered(const Call *call)
{
    return call_has(call, &option_events_from) || call_has(call, &option_events_to) ||
           call_has(call, &option_thread) || call_has(call, &option_groups) ||
           call_has(call, &option_name);
}

static Error *print_summary_table(Call *call, TraceView *view, size_t kind)
{
    bool is_detailed = summaries[kind].detail && call_has(call, summaries[kind].detail);
    bool is_seen = !call_has(call, &option_json) && isatty(STDOUT_FILENO);
    view->max_rows = call_number(call, &option_limit, is_seen ? TERMINAL_ROWS : 0);
    Table table = {0};
    Error *error = (is_detailed ? summaries[kind].detailed : summaries[kind].plain)(view, &table);
    if (!error && !table.cells.count)
        VEC_PUSH(view->notes, xformat("%s: %s", view->trace->path,
                                      is_filtered(call) ? "nothing of this kind passes the filters"
                                                        : summaries[kind].hint));
    add_trace_figures(view->trace, &table);
    if (error)
        table_deinit(&table);
    else
        print_table(call, &table);
    char *death = describe_death(view->trace);
    if (death && !error && !call_has(call, &option_json))
        buffer_format(&call->console.out, "\nT%s.\n", death + 1);
    free(death);
    fit_to_terminal(call);
    return error;
}

static Error *answer(Call *call, Query *query, const Trace *trace)
{
    TRY(filter_check_time(&query->filter, trace));
    TRY(filter_threads(&query->filter, trace, &query->threads));
    TRY(filter_names(&query->filter, trace, query->groups, &query->names));
    TracePlaces places;
    StringVec notes = {0};
    trace_places_init(&places, trace);
    TraceView view = {trace, &query->filter, &places, call_number(call, &option_limit, 0), &notes};
    Error *error = query->summary < COUNT_OF(summaries)
                       ? print_summary_table(call, &view, query->summary)
                       : list_events(&view, call_has(call, &option_json), &call->console.outlet);
    // The notes come last, where they are seen.
    if (!error)
        error = console_flush(&call->console);
    note_stale_modules(&places, &notes);
    note_trace_gaps(trace, &notes);
    for (size_t i = 0; !error && i < notes.count; i++)
        progress_note(&call->console.progress, "%s", notes.items[i]);
    string_vec_free(&notes);
    trace_places_deinit(&places);
    return error;
}

static Error *run(Call *call)
{
    Query query = {.filter = WHOLE_TRACE};
    Trace trace = {0};
    Error *error = read_query(call, &query);
    if (!error)
        error = trace_open(call->operands.count ? call->operands.items[0] : DEFAULT_TRACE, &trace);
    if (!error)
        error = answer(call, &query, &trace);
    trace_close(&trace);
    filter_deinit(&query.filter);
    string_vec_free(&query.threads);
    string_vec_free(&query.names);
    return error;
}

const CommandSpec events_command = {
    .name = "events",
    .summary = "list or summarize the events of a trace",
    .operands = "[FILE]",
    .most_operands = 1,
    .description = "Lists the events of FILE (default: " DEFAULT_TRACE ") in order of time, or "
                   "summarizes them. Whatever the trace lacks is counted in notes at the end.",
    .example = "hone events --thread 'worker*' --from 1.5 --to 1.6\n"
               "hone events --summary locks",
    .options =
        (const Option *const[]){&option_summary, &option_tree, &option_sites, &option_files,
                                &option_events_from, &option_events_to, &option_thread,
                                &option_groups, &option_name, &option_limit, &option_json, NULL},
    .run = run,
};
