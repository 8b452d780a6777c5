#include "tune/contest.h"

#include "base/memory.h"
#include "os/folder.h"
#include "tune/folder/folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    TuneJob *job;
    const Challenger *challenger;
    char *folder;               // for its copies; laid out like the scratch folder
    RewriteSummary *summaries;  // of those copies, by file
    ContestEnd end;
    char *outcome;
} Contest;

static bool differs(const Contest *run, const TunedFile *file)
{
    return file->verdict == VERDICT_KEPT && (file->carries_heap || !run->challenger->is_heap_only);
}

static Error *build(Contest *run)
{
    const Manifest *manifest = run->job->manifest;
    TRY(make_subfolders(run->folder, true));
    for (size_t i = 0; i < manifest->files.count; i++) {
        const TunedFile *file = &manifest->files.items[i];
        if (differs(run, file))
            TRY(optimize_into(run->job, run->challenger->recipe, file, run->folder,
                              &run->summaries[i]));
    }
    return NULL;
}

static StandIns challenging_copies(const Contest *run)
{
    StandIns copies = {0};
    VEC_EACH (file, &run->job->manifest->files) {
        const char *folder = differs(run, file) ? run->folder : run->job->scratch;
        if (file->verdict == VERDICT_KEPT)
            VEC_PUSH(&copies, stand_in_for(file, copy_path(folder, file)));
    }
    return copies;
}

static bool have_same_bytes(const StandIns *first, const StandIns *second)
{
    bool same = first->count == second->count;
    for (size_t i = 0; same && i < first->count; i++) {
        Identity identity;
        Error *error = identity_read(first->items[i].copy, &identity);
        same = !error && identity_matches(&identity, second->items[i].copy);
        error_destroy(error);
    }
    return same;
}

static bool has_won(const Comparison *result)
{
    const double promising = 0.99;
    return has_enough_rounds(result) ? result->ratio < 1 && !is_within_noise(result)
                                     : result->ratio < promising;
}

static Error *race(Contest *run, const StandIns *best, const StandIns *other)
{
    Comparison result = {0};
    TRY(trial_compare(&run->job->trial, best, other, &run->challenger->first, &result));
    if (has_won(&result))
        TRY(trial_compare(&run->job->trial, best, other, &run->challenger->second, &result));
    bool won = has_won(&result);
    run->end = won ? CONTEST_WON : CONTEST_LOST;
    const char *word = won ? "faster" : is_within_noise(&result) ? "no clear gain" : "slower";
    run->outcome = xformat("%s, %.3f [%.3f, %.3f]", word, result.ratio, result.low, result.high);
    return NULL;
}

static Error *judge(Contest *run, const StandIns *best, const StandIns *other)
{
    TuneJob *job = run->job;
    if (have_same_bytes(best, other)) {
        run->outcome = xstrdup("the same files");
        return NULL;
    }
    Difference difference;
    TRY(trial_check(&job->trial, other, OPTIMIZED_SLOWDOWN, &difference));
    if (difference.text) {
        run->outcome = xformat("the command %s", difference.text);
    } else if (excess_memory(job, difference.peak)) {
        run->end = CONTEST_TOO_LARGE;
        char *taken = memory_text(job, difference.peak);
        run->outcome = xformat("takes %s", taken);
        free(taken);
    }
    free(difference.text);
    return run->outcome ? NULL : race(run, best, other);
}

static Error *adopt(Contest *run)
{
    const Manifest *manifest = run->job->manifest;
    for (size_t i = 0; i < manifest->files.count; i++) {
        TunedFile *file = &manifest->files.items[i];
        if (!differs(run, file))
            continue;
        TRY(move_copy(run->folder, run->job->scratch, file));
        rewrite_summary_deinit(&file->summary);
        file->summary = run->summaries[i];
        run->summaries[i] = (RewriteSummary){0};
    }
    return NULL;
}

static Error *play(Contest *run)
{
    Error *error = build(run);
    if (error) {
        run->outcome = xformat("not built: %s", error->message);
        error_destroy(error);
        return NULL;
    }
    StandIns best = kept_copies(run->job, run->job->scratch);
    StandIns other = challenging_copies(run);
    error = judge(run, &best, &other);
    free_copies(&other);
    free_copies(&best);
    return !error && run->end == CONTEST_WON ? adopt(run) : error;
}

Error *contest(TuneJob *job, const Challenger *challenger, ContestEnd *end)
{
    size_t count = job->manifest->files.count;
    Contest run = {job, challenger, xformat("%s/challenger", job->scratch),
                   xcalloc(count, sizeof(RewriteSummary)), .end = CONTEST_LOST};
    Error *error = play(&run);
    *end = run.end;
    if (!error) {
        progress_note(job->progress, "tried %s: %s", challenger->text, run.outcome);
        VEC_PUSH(&job->manifest->tried, xformat("%s: %s", challenger->text, run.outcome));
    }
    for (size_t i = 0; i < count; i++)
        rewrite_summary_deinit(&run.summaries[i]);
    folder_remove(run.folder);
    free(run.summaries);
    free(run.folder);
    free(run.outcome);
    return error;
}
