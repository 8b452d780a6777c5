#include "cli/results.h"

#include "cli/options/profile.h"

#include <inttypes.h>
#include <math.h>

void print_table(Call *call, Table *table)
{
    if (call_has(call, &option_json))
        table_write_json(table, &call->console.out);
    else
        table_write_text(table, &call->console.out);
    table_deinit(table);
}

bool wants_prose(const Call *call)
{
    return !call->console.quiet && !call_has(call, &option_json);
}

static double share_of(const RewriteSummary *summary, Tally part)
{
    double total = (double)summary->copied.weight + (double)summary->not_run.weight;
    for (SkipReason reason = 0; reason < SKIP_REASON_COUNT; reason++)
        total += (double)summary->skipped[reason].weight;
    return total > 0 ? (double)part.weight / total : NAN;
}

double copied_share(const RewriteSummary *summary)
{
    return share_of(summary, summary->copied);
}

static void add_tally(Table *table, const RewriteSummary *summary, Tally tally, const char *key,
                      const char *text)
{
    table_add_row(table, (Cell[]){{.text = key},
                                  {.number = tally.functions},
                                  {.number = tally.bytes},
                                  {.number = tally.weight},
                                  {.real = share_of(summary, tally)},
                                  {.text = text}});
}

// JSON has every row, so that a script need not test for one; people see only those that count.
static Table tally_table(const RewriteSummary *summary, bool every_row)
{
    const Column columns[] = {
        {"reason", NULL, CELL_TEXT},
        {"functions", "functions", CELL_COUNT},
        {"bytes", "code", CELL_SIZE},
        {"weight", NULL, CELL_COUNT},
        {"share", isnan(copied_share(summary)) ? NULL : "of execution", CELL_SHARE},
        {NULL, "outcome", CELL_TEXT},
    };
    Table table = table_of(columns, COUNT_OF(columns));
    add_tally(&table, summary, summary->copied, "copied", "copied");
    if (every_row || summary->not_run.functions)
        add_tally(&table, summary, summary->not_run, "not-run", "left alone: never ran");
    for (SkipReason reason = SKIP_NONE + 1; reason < SKIP_REASON_COUNT; reason++) {
        char *text = xformat("left alone: %s", skip_reason_text(reason));
        if (every_row || summary->skipped[reason].functions)
            add_tally(&table, summary, summary->skipped[reason], skip_reason_key(reason), text);
        free(text);
    }
    return table;
}

static void add_figures(Table *table, const RewriteSummary *summary)
{
#define FIGURE(member) \
    table_add_figure(table, #member, CELL_COUNT, (Cell){.number = summary->member})
    FIGURE(unpatched_entries);
    FIGURE(counters);
    FIGURE(hot_bytes_before);
    FIGURE(hot_bytes_after);
    FIGURE(hot_pages_before);
    FIGURE(hot_pages_after);
    FIGURE(taken_branches_before);
    FIGURE(taken_branches_after);
#undef FIGURE
}

static void write_change(Buffer *out, const char *label, uint64_t before, uint64_t after,
                         void (*write_value)(Buffer *, uint64_t))
{
    if (!before)
        return;
    buffer_format(out, "%-16s", label);
    write_value(out, before);
    buffer_format(out, " -> ");
    write_value(out, after);
    buffer_format(out, " (%+.0f%%)\n", ((double)after / (double)before - 1) * 100);
}

static void write_figures(Buffer *out, const RewriteSummary *summary)
{
    VEC_PUSH(out, '\n');
    size_t start = out->count;
    write_change(out, "hot code", summary->hot_bytes_before, summary->hot_bytes_after, write_size);
    write_change(out, "hot pages", summary->hot_pages_before, summary->hot_pages_after,
                 write_count);
    write_change(out, "taken branches", summary->taken_branches_before,
                 summary->taken_branches_after, write_count);
    if (summary->unpatched_entries)
        buffer_format(out, "%-16s%" PRIu64 " (these copies are reached only from other copies)\n",
                      "no entry jump", summary->unpatched_entries);
    if (out->count > start)
        VEC_PUSH(out, '\n');
}

void write_summary(Buffer *out, const RewriteSummary *summary)
{
    Table table = tally_table(summary, false);
    table_write_text(&table, out);
    table_deinit(&table);
    write_figures(out, summary);
}

void print_summary(Call *call, const RewriteSummary *summary)
{
    bool json = call_has(call, &option_json);
    if (!json && call->console.quiet)
        return;
    Table table = tally_table(summary, json);
    add_figures(&table, summary);
    add_match_figures(&table, &summary->match);
    note_match(call, &summary->match);
    print_table(call, &table);
    if (!json)
        write_figures(&call->console.out, summary);
}

static void write_basis(Buffer *out, const Comparison *comparison)
{
    double a = comparison->seconds_a;
    double b = comparison->seconds_b;
    if (comparison->basis >= BASIS_METRIC) {
        bool is_inverse = comparison->basis == BASIS_INVERSE_METRIC;
        buffer_format(out, "\n(from %g to %g by the metric, where %s is better",
                      is_inverse ? 1 / a : a, is_inverse ? 1 / b : b, is_inverse ? "more" : "less");
        return;
    }
    static const char *const names[] = {"wall time", "CPU time", "the server's CPU time"};
    buffer_format(out, "\n(from ");
    write_seconds(out, a);
    buffer_format(out, " to ");
    write_seconds(out, b);
    buffer_format(out, " of %s",
                  comparison->duet ? "CPU time on a shared core" : names[comparison->basis]);
}

void write_comparison(Buffer *out, const Comparison *comparison)
{
    buffer_format(out, "%.3f [%.3f, %.3f]: ", comparison->ratio, comparison->low, comparison->high);
    if (!has_enough_rounds(comparison))
        buffer_format(out, "too few rounds to tell a difference from noise");
    else if (is_within_noise(comparison))
        buffer_format(out, "the difference is within the noise");
    else
        buffer_format(out, "%.1f%% %s time", fabs(comparison->ratio - 1) * 100,
                      comparison->ratio < 1 ? "less" : "more");
    write_basis(out, comparison);
    buffer_format(out, "; medians of %" PRIu64 " round%s, %.0f%% interval)\n", comparison->rounds,
                  comparison->rounds == 1 ? "" : "s", floor(comparison->confidence * 100));
}

void print_written(Call *call, const char *path)
{
    if (!wants_prose(call))
        return;
    buffer_format(&call->console.out, "Wrote ");
    write_quoted(&call->console.out, path);
    VEC_PUSH(&call->console.out, '\n');
}

void note_earlier_counts(Call *call, const char *profile, const RewriteSummary *summary)
{
    if (summary->earlier == EARLIER_KEPT)
        progress_note(
            &call->console.progress,
            "%s: keeps its counts, and new ones add to them; 'hone profile reset' zeroes them",
            profile);
    if (summary->earlier == EARLIER_SET_ASIDE)
        progress_note(&call->console.progress,
                      "%s: had counts of another build or of other options; they are now in %s.old",
                      profile, profile);
}
