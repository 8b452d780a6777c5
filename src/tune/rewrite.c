// Making the instrumented and the optimized copies.
#include "tune/folder/recipe.h"
#include "tune/job.h"

#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

Error *drop_on_error(TuneJob *job, TunedFile *file, Error *error)
{
    if (!error)
        return NULL;
    file->verdict = VERDICT_DROPPED;
    if (manifest_count(job->manifest, VERDICT_KEPT) == 0)
        return error;
    lose_file(job, file->share, error);
    return NULL;
}

static Error *instrument_one(TuneJob *job, const TunedFile *file)
{
    progress_step(job->progress, "instrumenting %s", file->name);
    char *copy = copy_path(job->scratch, file);
    char *profile = profile_path(job->scratch, file);
    InstrumentOptions options = {.rewrite = job->options->optimize.rewrite, .profile = profile};
    options.rewrite.input = file->original;
    options.rewrite.output = copy;
    RewriteSummary summary = {0};
    Error *error = instrument_file(&options, &summary);
    if (!error)
        error = match_owner(copy, file->original);
    // For that other user too. The scratch folder's secret name keeps the rest out.
    if (!error && geteuid() == 0)
        chmod(profile, 0666);
    rewrite_summary_deinit(&summary);
    free(profile);
    free(copy);
    return error;
}

Error *instrument_files(TuneJob *job)
{
    VEC_EACH (file, &job->manifest->files)
        TRY(drop_on_error(job, file, instrument_one(job, file)));
    return NULL;
}

// Runs that failed, and those that sought the cause, have left counts that mean nothing. So has a
// server's start.
static Error *reset_profiles(void *context)
{
    TuneJob *job = context;
    VEC_EACH (file, &job->manifest->files) {
        char *path = profile_path(job->scratch, file);
        Error *error = file->verdict == VERDICT_KEPT ? profile_reset(path) : NULL;
        free(path);
        TRY(error);
    }
    return NULL;
}

static Error *run_training(TuneJob *job)
{
    for (;;) {
        size_t before = manifest_count(job->manifest, VERDICT_KEPT);
        TRY(keep_well_behaved(job, CHECK_INSTRUMENTED));
        size_t after = manifest_count(job->manifest, VERDICT_KEPT);
        if (after == 0)
            return error_new(
                "%s: fails with every instrumented file; 'hone bisect FILE --stress 1' "
                "may find the function to skip",
                job->options->argv[0]);
        if (after == before)
            return NULL;
        TRY(reset_profiles(job));
    }
}

// The instrumented copy and its profile are large, so this deletes the one and shrinks the other.
// It adds up the bytes of code that the copy ran.
static Error *finish_training(TuneJob *job, const TunedFile *file, double *work)
{
    char *copy = copy_path(job->scratch, file);
    char *path = profile_path(job->scratch, file);
    unlink(copy);
    Profile profile = {0};
    Error *error = file->verdict == VERDICT_KEPT ? profile_read(path, &profile) : NULL;
    VEC_EACH (function, &profile.functions)
        *work += function_counts_work(function);
    unlink(path);
    if (!error && file->verdict == VERDICT_KEPT)
        error = profile_write(path, &profile);
    profile_deinit(&profile);
    free(path);
    free(copy);
    return error;
}

static const char *why_no_counts(const TuneJob *job, const TunedFile *file)
{
    if (file->was_loaded && job->trial.is_cached)
        return "only the first run did the work; turn off any cache, as with CCACHE_DISABLE=1 or "
               "make -B";
    if (job->trial.mirror)
        return "the command may open it by absolute path, which a mirrored tree cannot reach";
    if (!file->was_loaded)
        return "the command was not seen to start it; for a server that is already running, use -p";
    return "it must run as a user who can reach the output folder; choose another with -o";
}

static Error *drop_idle_files(TuneJob *job, const double *work, double total)
{
    for (size_t i = 0; i < job->manifest->files.count; i++) {
        TunedFile *file = &job->manifest->files.items[i];
        if (file->verdict != VERDICT_KEPT)
            continue;
        if (job->shares_unknown && total > 0)
            file->share = work[i] / total;
        // A mirror may have missed the file, so there the lack of counts is worth a note.
        bool minor = job->shares_unknown && i >= job->named_count && file->share < MIN_SHARE;
        if (minor && (work[i] > 0 || !job->trial.mirror))
            file->verdict = VERDICT_DROPPED;
        else if (work[i] == 0)
            TRY(drop_on_error(job, file,
                              error_new("%s: training left no counts; %s", file->original,
                                        why_no_counts(job, file))));
    }
    return NULL;
}

Error *train_files(TuneJob *job)
{
    job->trial.checker = (Onlooker){.context = job, reset_profiles};
    TRY(run_training(job));
    job->trial.checker = (Onlooker){0};
    double *work = xcalloc(job->manifest->files.count, sizeof *work);
    double total = 0;
    Error *error = NULL;
    for (size_t i = 0; !error && i < job->manifest->files.count; i++) {
        error = finish_training(job, &job->manifest->files.items[i], &work[i]);
        total += work[i];
    }
    if (!error)
        error = drop_idle_files(job, work, total);
    free(work);
    return error;
}

Error *optimize_into(TuneJob *job, const OptimizeOptions *recipe, const TunedFile *file,
                     const char *folder, RewriteSummary *summary)
{
    progress_step(job->progress, "optimizing %s", file->name);
    Error *error =
        make_copy(recipe, file, &(CopyPlaces){job->scratch, folder, job->options->folder}, summary);
    // A large heap makes fork slow, and that would be timed along with the command.
    malloc_trim(0);
    return error;
}

Error *optimize_files(TuneJob *job, const OptimizeOptions *recipe)
{
    VEC_EACH (file, &job->manifest->files)
        if (file->verdict == VERDICT_KEPT)
            TRY(drop_on_error(job, file,
                              optimize_into(job, recipe, file, job->scratch, &file->summary)));
    return NULL;
}
