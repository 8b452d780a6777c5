// Making the instrumented and the optimized copies.
#include "tune/job.h"

#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

// One file that cannot be rewritten need not stop the others.
static Error *drop_on_error(TuneJob *job, TunedFile *file, Error *error)
{
    if (!error)
        return NULL;
    file->verdict = VERDICT_DROPPED;
    if (manifest_count(job->manifest, VERDICT_KEPT) == 0)
        return error;
    progress_note(job->progress, "skipped %s", error->message);
    error_destroy(error);
    return NULL;
}

// Root's command may change to a user who can run the original only as its owner or group.
static Error *match_owner(const char *copy, const char *original)
{
    struct stat status;
    if (geteuid() != 0 || stat(original, &status) != 0 || (status.st_mode & S_IROTH))
        return NULL;
    return chown(copy, status.st_uid, status.st_gid) ? error_from_errno("%s", copy) : NULL;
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

// Runs that failed, and those that sought the cause, have left counts that mean nothing.
static Error *reset_profiles(TuneJob *job)
{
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

static const char *why_no_counts(const TuneJob *job)
{
    if (job->trial.mirror)
        return "the command may open it by absolute path, which a mirrored tree cannot reach";
    return "the command must start the program itself, as a user who can reach the output folder; "
           "a server that is already running is not reached";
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
            TRY(drop_on_error(
                job, file,
                error_new("%s: training left no counts; %s", file->original, why_no_counts(job))));
    }
    return NULL;
}

Error *train_files(TuneJob *job)
{
    TRY(run_training(job));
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

// A debugger looks from where the copy stands in, and takes only a relative path. Going up from the
// root leaves it there.
static char *debug_link(const char *folder, const TunedFile *file)
{
    char *absolute = path_absolute(folder);
    char *link = xformat("../../../../../../../../../../../../../../../..%s/" COPIES_FOLDER
                         "/%s" DEBUG_FILE_SUFFIX,
                         absolute, file->name);
    free(absolute);
    return link;
}

Error *optimize_into(TuneJob *job, const OptimizeOptions *recipe, const TunedFile *file,
                     const char *folder, RewriteSummary *summary)
{
    progress_step(job->progress, "optimizing %s", file->name);
    char *copy = copy_path(folder, file);
    char *profile = profile_path(job->scratch, file);
    char *link = debug_link(job->options->folder, file);
    OptimizeOptions options = *recipe;
    options.rewrite.input = file->original;
    options.rewrite.output = copy;
    options.rewrite.debug_link = link;
    options.profiles = (StringVec){.items = &profile, .count = !file->is_heap_only};
    options.heap = file->carries_heap ? recipe->heap : (HeapChoice){0};
    rewrite_summary_deinit(summary);
    Error *error = optimize_file(&options, summary);
    if (!error)
        error = match_owner(copy, file->original);
    free(profile);
    free(copy);
    free(link);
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
