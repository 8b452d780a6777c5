// Keeping the command's peak memory within its limit. A copy is in memory beside whatever of the
// old code still runs, so where that is too much, less is copied.
#include "tune/job.h"

enum {
    SPARE_BYTES = 2 << 20,  // that any command may grow by, unless a limit is given
    MAX_CUTS = 3,
};

#define USUAL_LIMIT 1.05

uint64_t excess_memory(const TuneJob *job, uint64_t peak)
{
    double before = (double)job->trial.peak_bound;
    double ratio = job->options->max_memory;
    double limit = ratio > 0 ? ratio * before : MAX(USUAL_LIMIT * before, before + SPARE_BYTES);
    return before > 0 && (double)peak > limit ? peak - (uint64_t)limit : 0;
}

char *memory_text(const TuneJob *job, uint64_t peak)
{
    return xformat("%s%.2f times the original's memory", job->trial.peak ? "" : "at least ",
                   (double)peak / (double)job->trial.peak_bound);
}

static double copied_bytes(const Manifest *manifest)
{
    double bytes = 0;
    VEC_EACH (file, &manifest->files)
        bytes += file->verdict == VERDICT_KEPT ? (double)file->summary.copied.bytes : 0;
    return bytes;
}

// Each cut aims well below the limit, since what is left is the most inlined.
static uint64_t next_cut(const TuneJob *job, uint64_t cut)
{
    const double margin = 1.5;
    double share =
        margin * (double)excess_memory(job, job->peak) / (copied_bytes(job->manifest) + 1);
    return 100 - (uint64_t)((double)(100 - cut) * (1 - MIN(MAX(share, 0.1), 0.8)));
}

Error *fit_memory(TuneJob *job, OptimizeOptions *recipe)
{
    for (int cuts = 0; excess_memory(job, job->peak) && manifest_count(job->manifest, VERDICT_KEPT);
         cuts++) {
        char *taken = memory_text(job, job->peak);
        progress_note(job->progress, "the copies take %s%s", taken,
                      cuts < MAX_CUTS ? "; copying less" : "");
        free(taken);
        if (cuts == MAX_CUTS) {
            replace_verdicts(job->manifest, VERDICT_KEPT, VERDICT_LARGER);
            break;
        }
        recipe->cut_percent = MIN(next_cut(job, recipe->cut_percent), 99);
        TRY(optimize_files(job, recipe));
        TRY(keep_well_behaved(job, CHECK_OPTIMIZED));
    }
    return NULL;
}
