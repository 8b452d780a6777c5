#include "report/report.h"

#include "cli/options/sample.h"
#include "cli/results.h"

#include <unistd.h>

enum {
    TERMINAL_ROWS = 30
};
#define DEFAULT_LEAST_PERCENT "0.5"

static const Option option_by = {
    .name = "by",
    .kind = VALUE_TEXT,
    .value = "WHAT",
    .help = "function (the default), line, loop, module, thread, process, address or state",
};
static const Option option_tree = {
    .name = "tree",
    .help = "show the calling tree, from the top down",
};
static const Option option_bottom_up = {
    .name = "bottom-up",
    .help = "show it from the bottom up: where the cost is, then who called that",
};
static const Option option_callers = {
    .name = "callers",
    .kind = VALUE_TEXT,
    .value = "FUNC",
    .help = "divide FUNC's cost among its callers",
};
static const Option option_callees = {
    .name = "callees",
    .kind = VALUE_TEXT,
    .value = "FUNC",
    .help = "divide FUNC's cost among the functions that it calls",
};
static const Option option_diff = {
    .name = "diff",
    .kind = VALUE_FILE,
    .value = "OLD",
    .help = "show what has changed since the recording OLD",
};
static const Option option_focus = {
    .name = "focus",
    .kind = VALUE_TEXT,
    .value = "FUNC",
    .help = "only FUNC and what it calls; trees start there",
};
static const Option option_depth = {
    .name = "depth",
    .kind = VALUE_NUMBER,
    .value = "N",
    .help = "show N levels of the tree",
    .least = 1,
    .most = UINT32_MAX,
};
static const Option option_min_share = {
    .name = "min-share",
    .kind = VALUE_TEXT,
    .value = "PERCENT",
    .help = "leave out lesser paths of the tree (default: " DEFAULT_LEAST_PERCENT "; 0 in JSON)",
};
static const Option option_flatten = {
    .name = "flatten",
    .help = "show a function that calls itself as one level of the tree",
};
static const Option option_profile =
    PROFILES_OPTION("add call counts from an instrumented run of the same work");
static const Option option_language = {
    .name = "language",
    .kind = VALUE_TEXT,
    .value = "NAME",
    .help = "only code in fortran, c (with C++) or other",
};
static const Option option_source_dir = {
    .name = "source-dir",
    .kind = VALUE_FOLDER,
    .value = "DIR",
    .help = "only code whose source is in DIR, or has been moved there",
    .repeats = true,
};
static const Option option_sort = {
    .name = "sort",
    .kind = VALUE_TEXT,
    .value = "KEY",
    .help = "order rows by self (the default), total or calls",
};
static const Option option_limit =
    LIMIT_OPTION("show at most so many; 0 for all (default: 30 in a table on a terminal)");

static const Option option_full_names = {
    .name = "full-names",
    .help = "do not shorten long names, or cut rows to the terminal's width",
};

static Error *read_view(Call *call, ReportOptions *options)
{
    static const Option *const views[] = {[REPORT_TOP_DOWN] = &option_tree,
                                          [REPORT_BOTTOM_UP] = &option_bottom_up,
                                          [REPORT_CALLERS] = &option_callers,
                                          [REPORT_CALLEES] = &option_callees};
    for (ReportView view = REPORT_TOP_DOWN; view < COUNT_OF(views); view++) {
        if (!call_has(call, views[view]))
            continue;
        if (options->view != REPORT_FLAT && view != REPORT_BOTTOM_UP)
            return usage_error(call, "give only one of --%s and --%s", views[options->view]->name,
                               views[view]->name);
        options->view = view;
        options->subject = call_text(call, views[view], NULL);
    }
    options->older = call_text(call, &option_diff, NULL);
    if (options->older && options->view != REPORT_FLAT && options->view != REPORT_TOP_DOWN)
        return usage_error(call,
                           "--diff compares tables or top-down trees, so it does not go with --%s",
                           views[options->view]->name);
    bool shapes_tree = call_has(call, &option_depth) || call_has(call, &option_min_share) ||
                       call_has(call, &option_flatten);
    if (shapes_tree && options->view == REPORT_FLAT)
        options->view = REPORT_TOP_DOWN;
    if (shapes_tree && !report_is_tree(options->view))
        return usage_error(call, "--depth, --min-share and --flatten are for trees, not --%s",
                           views[options->view]->name);
    return NULL;
}

static Error *read_least_share(Call *call, double *share)
{
    const char *text = call_text(call, &option_min_share,
                                 call_has(call, &option_json) ? "0" : DEFAULT_LEAST_PERCENT);
    char *end = NULL;
    *share = strtod(text, &end) / 100;
    if (end == text || (*end && strcmp(end, "%") != 0) || !(*share >= 0 && *share <= 1))
        return usage_error(call, "--min-share takes a percentage from 0 to 100, not '%s'", text);
    return NULL;
}

static Error *read_layout(Call *call, ReportOptions *options)
{
    static const char *const orders[] = {
        [SORT_SELF] = "self", [SORT_TOTAL] = "total", [SORT_CALLS] = "calls"};
    size_t by = BY_FUNCTION;
    TRY(read_choice(call, &option_by, grouping_names, GROUPING_COUNT, &by));
    size_t order = report_is_of_calls(options->view) ? SORT_TOTAL : SORT_SELF;
    if (by == BY_LOOP && options->view == REPORT_FLAT && !options->older)
        order = SORT_NESTED;
    TRY(read_choice(call, &option_sort, orders, COUNT_OF(orders), &order));
    options->by = (Grouping)by;
    options->order = (RowOrder)order;
    options->depth = (uint32_t)call_number(call, &option_depth, 0);
    options->flatten = call_has(call, &option_flatten);
    options->has_full_names = call_has(call, &option_full_names);
    bool is_glance =
        isatty(STDOUT_FILENO) && !call_has(call, &option_json) && !report_is_tree(options->view);
    options->limit = call_number(call, &option_limit, is_glance ? TERMINAL_ROWS : 0);
    return read_least_share(call, &options->least_share);
}

static Error *check_combination(Call *call, const ReportOptions *options)
{
    bool has_profile = call_has(call, &option_profile);
    bool is_tree = report_is_tree(options->view);
    if (has_profile && (options->by != BY_FUNCTION || is_tree || options->older))
        return usage_error(call, "--profile counts the calls of functions, so it goes with their "
                                 "table, --callers or --callees");
    if (report_is_of_calls(options->view) && options->by != BY_FUNCTION && options->by != BY_LINE)
        return usage_error(call, "--callers and --callees go by function or by line");
    if (options->order == SORT_CALLS && !has_profile)
        return usage_error(call, "--sort calls needs --profile");
    if (is_tree && call_has(call, &option_sort))
        return usage_error(call, "--sort is for tables; a tree goes by total cost");
    return NULL;
}

static Error *read_options(Call *call, SourceLanguage *language, ReportOptions *options)
{
    static const char *const languages[] = {
        [LANGUAGE_OTHER] = "other", [LANGUAGE_C] = "c", [LANGUAGE_FORTRAN] = "fortran"};
    size_t chosen = LANGUAGE_OTHER;
    TRY(read_sample_source(call, &options->source));
    TRY(read_view(call, options));
    TRY(read_layout(call, options));
    TRY(read_choice(call, &option_language, languages, COUNT_OF(languages), &chosen));
    TRY(check_combination(call, options));
    *language = (SourceLanguage)chosen;
    options->language = call_has(call, &option_language) ? language : NULL;
    options->json = call_has(call, &option_json) ? &call->console.outlet : NULL;
    options->focus = call_text(call, &option_focus, NULL);
    call_texts(call, &option_profile, &options->profiles);
    return read_folders(call, &option_source_dir, &options->source_folders);
}

static void print_report(Call *call, Report *report, bool may_clip)
{
    Buffer *out = &call->console.out;
    bool has_rows = report->table.cells.count;
    if (wants_prose(call)) {
        buffer_bytes(out, report->heading.items, report->heading.count);
        buffer_fill(out, '\n', has_rows);
    }
    print_table(call, &report->table);
    if (may_clip)
        fit_to_terminal(call);
    if (wants_prose(call) && has_rows && report->footing.count) {
        VEC_PUSH(out, '\n');
        buffer_bytes(out, report->footing.items, report->footing.count);
    }
}

static Error *run(Call *call)
{
    SourceLanguage language = LANGUAGE_OTHER;
    ReportOptions options = {0};
    Report report = {0};
    Error *error = read_options(call, &language, &options);
    if (!error)
        error = make_report(&options, &call->console.progress, &report);
    error = error_first(error, report.table.failure);
    report.table.failure = NULL;
    if (!error)
        print_report(call, &report, !report_is_tree(options.view) && !options.has_full_names);
    report_deinit(&report);
    string_vec_free(&options.source_folders);
    string_vec_free(&options.profiles);
    string_vec_free(&options.source.binary_folders);
    return error;
}

const CommandSpec report_command = {
    .name = "report",
    .summary = "show where a recording's time went",
    .operands = "[FILE]",
    .most_operands = 1,
    .description =
        "Shows the cost of each function, line, loop, module, thread, process or instruction in "
        "FILE: a recording (the last one by default), a perf.data or folded stacks. Self is the "
        "cost of a thing's own code, and total adds what it calls. The figure after each is its "
        "sampling error, at 95%. FUNC is a name, a glob or an address as 0x...",
    .example = "hone report --by loop\n"
               "hone report --tree --focus main --depth 4\n"
               "hone report --callers malloc -f prog.nprof\n"
               "hone report new.data --diff old.data",
    .options =
        (const Option *const[]){&option_by, &option_tree, &option_bottom_up, &option_callers,
                                &option_callees, &option_diff, &option_focus, &option_depth,
                                &option_min_share, &option_flatten, &option_profile,
                                &option_language, &option_source_dir, SAMPLE_OPTIONS, &option_sort,
                                &option_limit, &option_full_names, &option_json, NULL},
    .run = run,
};
