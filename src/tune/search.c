// Trying the few choices whose worth depends on the program.
//
// Each challenger differs from the best so far in one choice, and is timed directly against it.
// Among several that are no better, one will often seem to be, so a challenger must win twice, in
// separate measurements. The figure that is reported in the end comes from a third.
#include "tune/job.h"

#include "os/folder.h"
#include "tune/folder/folder.h"

#include <stdio.h>

enum {
    WINS_NEEDED = 2
};

static const char *const doubtful_passes[] = {"inline", "promote-calls", "align", "huge-pages"};

typedef struct {
    int level;
    PassSwitches passes;
} Choice;

typedef struct {
    TuneJob *job;
    Choice best;
    char *folder;               // for the challenger's copies; laid out like the scratch folder
    RewriteSummary *summaries;  // of those copies, by file
} Search;

static void write_switched(Buffer *out, const Choice *choice, bool on)
{
    PassSwitches usual = passes_at_level(choice->level);
    const char *lead = on ? " --enable " : " --disable ";
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        if (choice->passes.on[pass] == on && usual.on[pass] != on) {
            buffer_format(out, "%s%s", lead, pass_key(pass));
            lead = ",";
        }
    }
}

// As the options that would make it.
static char *choice_text(const Choice *choice)
{
    Buffer text = {0};
    buffer_format(&text, "-O%d", choice->level);
    write_switched(&text, choice, true);
    write_switched(&text, choice, false);
    return buffer_text(&text);
}

static Error *build_challenger(Search *search, const Choice *choice)
{
    Manifest *manifest = search->job->manifest;
    OptimizeOptions recipe = search->job->options->optimize;
    recipe.passes = choice->passes;
    for (size_t i = 0; i < manifest->files.count; i++)
        if (manifest->files.items[i].verdict == VERDICT_KEPT)
            TRY(optimize_into(search->job, &recipe, &manifest->files.items[i], search->folder,
                              &search->summaries[i]));
    return NULL;
}

static bool have_same_bytes(const StandIns *first, const StandIns *second)
{
    bool same = true;
    for (size_t i = 0; same && i < first->count; i++) {
        Identity identity;
        Error *error = identity_read(first->items[i].copy, &identity);
        same = !error && identity_matches(&identity, second->items[i].copy);
        error_destroy(error);
    }
    return same;
}

// The caller frees `outcome`.
static Error *race(TuneJob *job, const StandIns *best, const StandIns *challenger, bool *won,
                   char **outcome)
{
    Comparison result = {0};
    *won = true;
    for (int wins = 0; *won && wins < WINS_NEEDED; wins++) {
        TRY(trial_compare(&job->trial, best, challenger, &job->options->plan, &result));
        *won = result.ratio < 1 && !is_within_noise(&result);
    }
    const char *word = *won ? "faster" : is_within_noise(&result) ? "no clear gain" : "slower";
    *outcome = xformat("%s, %.3f [%.3f, %.3f]", word, result.ratio, result.low, result.high);
    return NULL;
}

static Error *judge(TuneJob *job, const StandIns *best, const StandIns *challenger, bool *won,
                    char **outcome)
{
    if (have_same_bytes(best, challenger)) {
        *outcome = xstrdup("the same files");
        return NULL;
    }
    Difference difference;
    TRY(trial_check(&job->trial, challenger, OPTIMIZED_SLOWDOWN, &difference));
    if (!difference.text)
        return race(job, best, challenger, won, outcome);
    *outcome = xformat("the command %s", difference.text);
    free(difference.text);
    return NULL;
}

static Error *adopt_copy(const Search *search, TunedFile *file, RewriteSummary *summary)
{
    char *from = copy_path(search->folder, file);
    char *to = copy_path(search->job->scratch, file);
    Error *error = rename(from, to) == 0 ? NULL : error_from_errno("%s: cannot write", to);
    free(to);
    free(from);
    rewrite_summary_deinit(&file->summary);
    file->summary = *summary;
    *summary = (RewriteSummary){0};
    return error;
}

static Error *adopt(Search *search, const Choice *choice)
{
    Manifest *manifest = search->job->manifest;
    search->best = *choice;
    for (size_t i = 0; i < manifest->files.count; i++)
        if (manifest->files.items[i].verdict == VERDICT_KEPT)
            TRY(adopt_copy(search, &manifest->files.items[i], &search->summaries[i]));
    return NULL;
}

// A challenger that cannot be built has only lost.
static Error *contest(Search *search, const Choice *choice, char **outcome)
{
    TuneJob *job = search->job;
    Error *error = build_challenger(search, choice);
    if (error) {
        *outcome = xformat("not built: %s", error->message);
        error_destroy(error);
        return NULL;
    }
    StandIns best = kept_copies(job, job->scratch);
    StandIns challenger = kept_copies(job, search->folder);
    bool won = false;
    error = judge(job, &best, &challenger, &won, outcome);
    free_copies(&challenger);
    free_copies(&best);
    return !error && won ? adopt(search, choice) : error;
}

static Error *try_choice(Search *search, const Choice *choice)
{
    char *text = choice_text(choice);
    char *outcome = NULL;
    Error *error = contest(search, choice, &outcome);
    if (!error) {
        progress_note(search->job->progress, "tried %s: %s", text, outcome);
        VEC_PUSH(&search->job->manifest->tried, xformat("%s: %s", text, outcome));
    }
    free(outcome);
    free(text);
    return error;
}

// What the user turned on or off by name stays so.
static Choice at_lower_level(const Choice *asked, int level)
{
    Choice choice = {level, asked->passes};
    PassSwitches higher = passes_at_level(asked->level);
    PassSwitches lower = passes_at_level(level);
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        choice.passes.on[pass] &= lower.on[pass] || !higher.on[pass];
    return choice;
}

static Error *try_choices(Search *search)
{
    const Choice asked = search->best;
    for (int level = asked.level - 1; level >= 1; level--) {
        Choice choice = at_lower_level(&asked, level);
        TRY(try_choice(search, &choice));
    }
    for (size_t i = 0; i < COUNT_OF(doubtful_passes); i++) {
        Pass pass = pass_by_key(doubtful_passes[i]);
        if (pass == PASS_COUNT || !asked.passes.on[pass])
            continue;
        Choice choice = search->best;
        choice.passes.on[pass] = !choice.passes.on[pass];
        TRY(try_choice(search, &choice));
    }
    return NULL;
}

Error *search_choices(TuneJob *job, PassSwitches *passes)
{
    if (manifest_count(job->manifest, VERDICT_KEPT) == 0)
        return NULL;
    Search search = {
        .job = job,
        .best = {job->options->level, *passes},
        .folder = xformat("%s/challenger", job->scratch),
        .summaries = xcalloc(job->manifest->files.count, sizeof(RewriteSummary)),
    };
    Error *error = make_subfolders(search.folder, true);
    if (!error)
        error = try_choices(&search);
    *passes = search.best.passes;
    job->manifest->chosen = choice_text(&search.best);
    for (size_t i = 0; i < job->manifest->files.count; i++)
        rewrite_summary_deinit(&search.summaries[i]);
    free(search.summaries);
    folder_remove(search.folder);
    free(search.folder);
    return error;
}
