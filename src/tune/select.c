// Deciding which copies to keep: all if they pass together, and otherwise file by file.
#include "os/namespace.h"
#include "tune/job.h"

#include <math.h>

StandIns kept_copies(const TuneJob *job, const char *folder)
{
    StandIns copies = {0};
    VEC_EACH (file, &job->manifest->files)
        if (file->verdict == VERDICT_KEPT)
            VEC_PUSH(&copies, stand_in_for(file, copy_path(folder, file)));
    return copies;
}

void choose_method(TuneJob *job)
{
    StandIns copies = kept_copies(job, job->scratch);
    job->trial.mirror = must_use_mirror(&copies, job->options->mirror, job->progress);
    free_copies(&copies);
}

// Gives the kept files another verdict, and returns their indexes.
static U32Vec set_aside(TuneJob *job, Verdict verdict)
{
    U32Vec indexes = {0};
    for (uint32_t i = 0; i < job->manifest->files.count; i++) {
        if (job->manifest->files.items[i].verdict == VERDICT_KEPT) {
            job->manifest->files.items[i].verdict = verdict;
            VEC_PUSH(&indexes, i);
        }
    }
    return indexes;
}

// `fault` stays NULL if all is well. The caller frees it.
static Error *check_kept(TuneJob *job, CheckKind kind, char **fault)
{
    StandIns copies = kept_copies(job, job->scratch);
    Difference difference;
    double slowdown = kind == CHECK_INSTRUMENTED ? INSTRUMENTED_SLOWDOWN : OPTIMIZED_SLOWDOWN;
    Error *error = trial_check(&job->trial, &copies, slowdown, &difference);
    job->peak = difference.peak;
    if (difference.failed || kind == CHECK_OPTIMIZED)
        *fault = difference.text;
    else
        free(difference.text);
    free_copies(&copies);
    return error;
}

static void blame(TuneJob *job, TunedFile *file, CheckKind kind, const char *fault)
{
    file->verdict = kind == CHECK_INSTRUMENTED ? VERDICT_DROPPED : VERDICT_MISBEHAVES;
    VEC_PUSH(&job->manifest->dropped,
             xformat("%s: with its %s copy the command %s", file->original,
                     kind == CHECK_INSTRUMENTED ? "instrumented" : "optimized", fault));
    progress_note(job->progress, "dropped %s", VEC_LAST(&job->manifest->dropped));
}

// Adds the files back one at a time, so that what is kept in the end has passed together.
static Error *find_misbehaving(TuneJob *job, CheckKind kind, const char *joint_fault)
{
    U32Vec suspects = set_aside(job, VERDICT_DROPPED);
    Error *error = NULL;
    for (size_t i = 0; !error && i < suspects.count; i++) {
        TunedFile *file = &job->manifest->files.items[suspects.items[i]];
        progress_step(job->progress, "the command misbehaved; checking %s", file->name);
        file->verdict = VERDICT_KEPT;
        char *fault = NULL;
        if (manifest_count(job->manifest, VERDICT_KEPT) == suspects.count)
            fault = xstrdup(joint_fault);
        else
            error = check_kept(job, kind, &fault);
        if (fault)
            blame(job, file, kind, fault);
        free(fault);
    }
    VEC_FREE(&suspects);
    return error;
}

Error *keep_well_behaved(TuneJob *job, CheckKind kind)
{
    progress_step(job->progress, kind == CHECK_INSTRUMENTED ? "training" : "checking the results");
    char *fault = NULL;
    TRY(check_kept(job, kind, &fault));
    Error *error = fault ? find_misbehaving(job, kind, fault) : NULL;
    free(fault);
    return error;
}

static Error *measure_kept(TuneJob *job, Comparison *result)
{
    StandIns copies = kept_copies(job, job->scratch);
    Error *error = trial_measure(&job->trial, &copies, &job->options->plan, result);
    free_copies(&copies);
    return error;
}

// Noise hides a small loss as well as a small gain, so only a large gain gets the benefit of the
// doubt. Whoever asks for too few rounds to tell wants no more than a check against a large loss.
Verdict judge_speed(const Comparison *comparison)
{
    const double large_gain = 0.9;
    const double large_loss = 1.05;
    if (!is_within_noise(comparison))
        return comparison->ratio < 1 ? VERDICT_KEPT : VERDICT_SLOWER;
    if (comparison->ratio > large_loss)
        return VERDICT_SLOWER;
    return comparison->ratio <= large_gain || !has_enough_rounds(comparison) ? VERDICT_KEPT
                                                                             : VERDICT_UNPROVEN;
}

// Each file must earn its place against the best set so far.
static Error *find_faster(TuneJob *job, const U32Vec *suspects)
{
    double best = INFINITY;
    VEC_EACH (index, suspects) {
        TunedFile *file = &job->manifest->files.items[*index];
        if (manifest_count(job->manifest, VERDICT_KEPT) + 1 == suspects->count)
            break;  // the whole set again, which has lost already
        file->verdict = VERDICT_KEPT;
        Comparison result;
        TRY(measure_kept(job, &result));
        file->verdict = result.ratio > best ? VERDICT_SLOWER : judge_speed(&result);
        if (file->verdict == VERDICT_KEPT) {
            best = result.ratio;
            job->manifest->measured = result;
        }
    }
    return NULL;
}

Error *measure_result(TuneJob *job, Verdict *verdict)
{
    TRY(measure_kept(job, &job->manifest->measured));
    *verdict = judge_speed(&job->manifest->measured);
    return NULL;
}

Error *keep_faster(TuneJob *job)
{
    if (manifest_count(job->manifest, VERDICT_KEPT) == 0)
        return NULL;
    Verdict verdict;
    TRY(measure_result(job, &verdict));
    if (verdict == VERDICT_KEPT)
        return NULL;
    U32Vec suspects = set_aside(job, verdict);
    // Noise that hides what all the files do would hide what each does.
    bool tries_each = verdict == VERDICT_SLOWER && suspects.count > 1;
    if (tries_each)
        progress_note(job->progress, "together the copies take %.3f of the time; trying each",
                      job->manifest->measured.ratio);
    Error *error = tries_each ? find_faster(job, &suspects) : NULL;
    VEC_FREE(&suspects);
    return error;
}
