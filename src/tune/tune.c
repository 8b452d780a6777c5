#include "tune/tune.h"

#include "rewrite/filter.h"
#include "rewrite/full_names.h"
#include "tune/allocators.h"
#include "tune/folder/folder.h"
#include "tune/folder/recipe.h"
#include "tune/job.h"

#include <malloc.h>
#include <math.h>

static ORDER(by_falling_share, TunedFile, COMPARE(fmax(b->share, 0), fmax(a->share, 0)),
             strcmp(a->name, b->name));

// Files that were dropped before they were optimized leave only their reasons.
static void rank_files(Manifest *manifest)
{
    size_t kept = 0;
    VEC_EACH (file, &manifest->files) {
        if (file->verdict == VERDICT_DROPPED)
            tuned_file_deinit(file);
        else
            manifest->files.items[kept++] = *file;
    }
    manifest->files.count = kept;
    VEC_SORT(&manifest->files, by_falling_share);
}

static void announce_runs(const TuneJob *job)
{
    const TuneOptions *options = job->options;
    unsigned rounds = options->plan.rounds ? options->plan.rounds : ENOUGH_ROUNDS;
    // Each measurement may take a round more, and the heap has up to three settings.
    unsigned most = 2 * (1 + most_rounds(&options->plan));
    unsigned measurements = options->measure + (options->search ? 12 : 0) +
                            (options->tunes_heap ? 4 + job->allocators.count : 0);
    progress_note(job->progress,
                  "the command took %.2f s, and will run at least %u more times, perhaps %u; it "
                  "must be safe to repeat",
                  job->trial.seconds, 3 + (options->measure ? 2 * rounds : 0),
                  10 + most * measurements);
}

static Error *check_patterns(const TuneJob *job, RewriteOptions *rewrite)
{
    StringVec paths = manifest_originals(job->manifest);
    note_full_names(&rewrite->filter, &paths);
    Error *error = check_filter_across(rewrite, &paths, job->progress);
    VEC_FREE(&paths);
    return error;
}

// Copies whose gain is too small to prove may stay, if the whole is faster with the heap's.
static Error *tune_heap(TuneJob *job, OptimizeOptions *recipe)
{
    Manifest *manifest = job->manifest;
    bool is_unproven = !manifest_count(manifest, VERDICT_KEPT);
    if (is_unproven)
        replace_verdicts(manifest, VERDICT_UNPROVEN, VERDICT_KEPT);
    double code_ratio = manifest_count(manifest, VERDICT_KEPT) ? manifest->measured.ratio : 1;
    TRY(choose_heap(job, recipe));
    Verdict verdict = VERDICT_UNPROVEN;
    if (heap_is_chosen(&recipe->heap)) {
        manifest->code_ratio = code_ratio;
        TRY(measure_result(job, &verdict));
    }
    if (is_unproven || verdict == VERDICT_SLOWER)
        replace_verdicts(manifest, VERDICT_KEPT, verdict);
    rank_files(manifest);
    return NULL;
}

static Error *run_steps(TuneJob *job, RewriteOptions *rewrite)
{
    OptimizeOptions recipe = job->options->optimize;
    if (job->options->allocator)
        TRY(find_allocators(job->options->allocator, &job->allocators));
    TRY(add_named_files(job));
    TRY(find_busy_files(job));
    TRY(check_patterns(job, rewrite));
    announce_runs(job);
    progress_step(job->progress, "running the command again, to learn what it always produces");
    TRY(trial_second_run(&job->trial));
    TRY(instrument_files(job));
    choose_method(job);
    TRY(train_files(job));
    TRY(optimize_files(job, &recipe));
    TRY(check_work_is_tuned(job));
    rank_files(job->manifest);
    TRY(keep_well_behaved(job, CHECK_OPTIMIZED));
    TRY(fit_memory(job, &recipe));
    if (job->options->search)
        TRY(search_choices(job, &recipe));
    if (job->options->measure)
        TRY(keep_faster(job));
    if (job->options->tunes_heap)
        TRY(tune_heap(job, &recipe));
    strings_append(&job->manifest->command, job->options->argv, SIZE_MAX);
    record_recipe(job->manifest, &recipe);
    return NULL;
}

static Error *run_trial(TuneJob *job, RewriteOptions *rewrite)
{
    trial_init(&job->trial, job->options->argv, job->scratch, job->progress);
    job->trial.user = job->options->user;
    job->trial.load = job->options->plan.load;
    Error *error = run_steps(job, rewrite);
    trial_deinit(&job->trial);
    return error;
}

static Error *run_without_trial(TuneJob *job)
{
    TRY(tune_from_samples(job));
    rank_files(job->manifest);
    record_recipe(job->manifest, &job->options->optimize);
    return NULL;
}

// A command's peak memory cannot be told from hone's own, and malloc_trim misses the tops of the
// workers' arenas. A fixed threshold for trimming fixes that for mapping too.
static void keep_heap_small(void)
{
    const int megabyte = 1 << 20;
    mallopt(M_TRIM_THRESHOLD, megabyte);
    mallopt(M_MMAP_THRESHOLD, 32 * megabyte);
}

Error *tune(const TuneOptions *options, const Progress *progress, Manifest *manifest)
{
    *manifest = (Manifest){0};
    TuneOptions own = *options;
    TuneJob job = {.options = &own, .progress = progress, .manifest = manifest};
    keep_heap_small();
    // The counts must go to the scratch folder.
    unsetenv("FDPR_PROF_DIR");
    unsetenv("FDPR_PROF_NAME");
    TuneFolder folder;
    Error *error = tune_folder_open(options->folder, &folder);
    if (!error) {
        job.scratch = folder.scratch.path;
        error = options->argv ? run_trial(&job, &own.optimize.rewrite) : run_without_trial(&job);
    }
    if (!error)
        error = tune_folder_commit(&folder, manifest);
    tune_folder_close(&folder);
    string_vec_free(&job.programs);
    string_vec_free(&job.allocators);
    free(job.own_allocator);
    error_destroy(job.loss);
    map_deinit(&own.optimize.rewrite.filter.full_names);
    return error;
}
