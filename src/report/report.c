#include "report/report.h"

#include "report/diff.h"
#include "report/load_counts.h"
#include "report/routine_choice.h"
#include "text/name_parts.h"

#include <math.h>

// One recording, broken down as the options say.
typedef struct {
    SampleInput input;
    RoutineCounts counts;
    bool *is_shown, *is_focus, *is_subject;  // by routine, or NULL
    Breakdown breakdown;
} Side;

static Detail detail_for(const ReportOptions *options)
{
    bool names_code =
        options->by != BY_MODULE && (!groups_by_root(options->by) || report_is_tree(options->view));
    if (!names_code && !options->focus && !options->language && !options->source_folders.count)
        return DETAIL_FUNCTIONS;
    // Only functions with machine code of their own are counted.
    return options->profiles.count ? DETAIL_LINES : options->source.detail;
}

static Error *side_open(const ReportOptions *options, const char *path, const Progress *progress,
                        Side *side)
{
    SampleSource source = {path, options->source.filter, detail_for(options),
                           options->source.binary_folders};
    Places *places = &side->input.places;
    TRY(sample_input_open(&source, progress, &side->input));
    TRY(load_call_counts(&options->profiles, &side->input, report_is_of_calls(options->view),
                         &side->counts));
    if (options->focus)
        TRY(sample_input_choose(&side->input, options->focus, &side->is_focus));
    if (report_is_of_calls(options->view))
        TRY(sample_input_choose(&side->input, options->subject, &side->is_subject));
    side->is_shown = routines_within(places, options->language, &options->source_folders);
    if (options->by == BY_LOOP || options->by == BY_ADDRESS) {
        progress_step(progress, "analysing functions");
        places_analyse(places, side->is_shown);
    }
    TreeShape shape = {side->is_focus, side->is_focus && options->view == REPORT_BOTTOM_UP,
                       options->flatten};
    breakdown_make(&side->input.selection, places, options->by, side->is_shown, &shape,
                   &side->breakdown);
    return NULL;
}

static void side_close(Side *side)
{
    breakdown_deinit(&side->breakdown);
    free(side->is_shown);
    free(side->is_focus);
    free(side->is_subject);
    routine_counts_deinit(&side->counts);
    sample_input_close(&side->input);
}

static TreeLimit limit_of_tree(const ReportOptions *options, const Breakdown *breakdown,
                               Report *report)
{
    double least = options->least_share * (double)breakdown->tree.nodes.items[0].total.weight;
    TreeLimit limit = {options->depth, (uint64_t)ceil(least)};
    if (limit.least_weight >
        breakdown->selection->total.weight / breakdown->selection->total.samples)
        buffer_format(&report->footing, "Paths under %g%% are left out; --min-share 0 shows all.\n",
                      100 * options->least_share);
    return limit;
}

static CostRows rows_of_tree(const ReportOptions *options, const Breakdown *breakdown,
                             Report *report)
{
    TreeLimit limit = limit_of_tree(options, breakdown, report);
    if (options->view == REPORT_TOP_DOWN)
        return tree_rows(&breakdown->items, &breakdown->tree, limit);
    CallTree inverted;
    call_tree_invert(&breakdown->tree, breakdown->items.items.count, limit, &inverted);
    CostRows rows = tree_rows(&breakdown->items, &inverted, limit);
    call_tree_deinit(&inverted);
    return rows;
}

static void write_subject(Buffer *out, const char *what, const Places *places,
                          const bool *is_chosen)
{
    size_t count = 0;
    for (size_t i = 0; i < places->routines.count; i++) {
        if (!is_chosen[i] || count++)
            continue;
        buffer_format(out, "%s ", what);
        char *name = short_name(places->routines.items[i].name);
        write_printable(out, name);
        free(name);
    }
    if (count > 1)
        buffer_format(out, ", and %zu more that match%s", count - 1, count == 2 ? "es" : "");
    VEC_PUSH(out, '\n');
}

static CostRows rows_of(const ReportOptions *options, const Side *side, Report *report)
{
    const RoutineCounts *counts = options->profiles.count ? &side->counts : NULL;
    if (report_is_tree(options->view))
        return rows_of_tree(options, &side->breakdown, report);
    if (options->view == REPORT_FLAT)
        return flat_rows(&side->breakdown, counts, options->order);
    bool of_callers = options->view == REPORT_CALLERS;
    write_subject(&report->heading, of_callers ? "Callers of" : "Called by", &side->input.places,
                  side->is_subject);
    return call_rows(&side->breakdown, side->is_subject, of_callers, counts, options->order);
}

static void write_more(Buffer *out, size_t count, size_t limit)
{
    if (!limit || count <= limit)
        return;
    write_count(out, count - limit);
    buffer_format(out, " more; --limit 0 lists all.\n");
}

static void note_no_rows(const ReportOptions *options, const Side *side, const Progress *progress)
{
    const char *path = side->input.path;
    if (side->is_shown)
        progress_note(progress,
                      "%s: no sample is in such source; code without debug information "
                      "has no folder, and often no language",
                      path);
    else if (report_is_of_calls(options->view))
        progress_note(progress, "%s: no sample has such a call", path);
    else
        progress_note(progress, "%s: no sample is in such a %s", path, grouping_names[options->by]);
}

static TableStyle style_of(const ReportOptions *options)
{
    const SampleFilter *filter = &options->source.filter;
    return (TableStyle){.is_tree = report_is_tree(options->view),
                        .is_nested = report_is_tree(options->view) || options->order == SORT_NESTED,
                        .has_calls = options->profiles.count,
                        .is_partial = options->focus || sample_filter_narrows(filter),
                        .joins_namesakes = options->older,
                        .has_full_names = options->has_full_names,
                        .json = options->json,
                        .folders = &options->source_folders};
}

static void report_one(const ReportOptions *options, const Side *side, const Progress *progress,
                       Report *report)
{
    write_selection(&report->heading, side->input.path, &side->input.selection);
    if (side->is_focus)
        write_subject(&report->heading, "Within", &side->input.places, side->is_focus);
    CostRows rows = rows_of(options, side, report);
    if (!rows.count)
        note_no_rows(options, side, progress);
    else if (options->by == BY_LINE && !side->input.places.files.count)
        progress_note(progress, "%s: its code has no source lines; build with -g",
                      side->input.path);
    write_more(&report->footing, rows.count, options->limit);
    if (options->limit)
        rows.count = MIN(rows.count, options->limit);
    bool has_estimates = false;
    VEC_EACH (row, &rows)
        has_estimates |= row->calls_are_estimated;
    if (has_estimates)
        buffer_format(&report->footing, "~ includes indirect calls, whose targets are sampled.\n");
    TableStyle style = style_of(options);
    StringVec warnings = {0};
    style.warnings = &warnings;
    report->table = cost_table(&side->breakdown, &rows, &style);
    note_warnings(progress, &warnings);
    string_vec_free(&warnings);
    VEC_FREE(&rows);
}

// perf's modifiers, as in "cycles:upp", which a tracepoint's name does not consist of.
static size_t length_without_modifiers(const char *event)
{
    const char *colon = strrchr(event, ':');
    bool has_modifiers = colon && !colon[1 + strspn(colon + 1, "ukhpPGHISDWeb")];
    return has_modifiers ? (size_t)(colon - event) : strlen(event);
}

static bool is_same_event(const RecordedEvent *a, const RecordedEvent *b)
{
    size_t length = length_without_modifiers(a->name);
    return (a->is_time && b->is_time) ||
           (length == length_without_modifiers(b->name) && strncmp(a->name, b->name, length) == 0);
}

static Error *report_change(const ReportOptions *options, const Side *before, const Side *after,
                            Report *report)
{
    const RecordedEvent *old = selection_event(&before->input.selection);
    const RecordedEvent *new = selection_event(&after->input.selection);
    if (!is_same_event(old, new) ||
        before->input.recording.is_wall != after->input.recording.is_wall)
        return error_new("%s: holds %s, and %s holds %s; compare recordings of one event",
                         before->input.path, old->name, after->input.path, new->name);
    buffer_format(&report->heading, "Before: ");
    write_selection(&report->heading, before->input.path, &before->input.selection);
    buffer_format(&report->heading, "After:  ");
    write_selection(&report->heading, after->input.path, &after->input.selection);
    if (after->is_focus)
        write_subject(&report->heading, "Within", &after->input.places, after->is_focus);
    size_t count = 0;
    TableStyle style = style_of(options);
    if (style.is_tree)
        report->table = diff_tree(&before->breakdown, &after->breakdown,
                                  limit_of_tree(options, &before->breakdown, report),
                                  options->limit, &style, &count);
    else
        report->table = diff_table(&before->breakdown, &after->breakdown, options->order,
                                   options->limit, &style, &count);
    write_more(&report->footing, count, options->limit);
    buffer_format(&report->footing,
                  "Changes in %s cost, as shares of all the cost before; * marks those beyond the "
                  "sampling error.\n",
                  style.is_tree || options->order == SORT_TOTAL ? "total" : "self");
    return NULL;
}

static Error *run(const ReportOptions *options, const Progress *progress, Side *before, Side *after,
                  Report *report)
{
    TRY(side_open(options, options->source.path, progress, after));
    if (options->older) {
        TRY(side_open(options, options->older, progress, before));
        TRY(report_change(options, before, after, report));
    } else {
        report_one(options, after, progress, report);
    }
    add_selection_figures(&report->table, &after->input.selection);
    return NULL;
}

Error *make_report(const ReportOptions *options, const Progress *progress, Report *report)
{
    *report = (Report){0};
    Side before = {0};
    Side after = {0};
    Error *error = run(options, progress, &before, &after, report);
    side_close(&before);
    side_close(&after);
    return error;
}

void report_deinit(Report *report)
{
    table_deinit(&report->table);
    VEC_FREE(&report->heading);
    VEC_FREE(&report->footing);
}
