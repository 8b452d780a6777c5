// What the steps of `tune` share. Each works on the files that are still kept, and may change
// their verdict.
#pragma once

#include "tune/survey/modules.h"
#include "tune/trial/trial.h"
#include "tune/tune.h"

// A file with less of the command's time is not worth the wait.
#define MIN_SHARE 0.02

enum {
    // Beyond these a run counts as hung. Threads that share counters can be very slow.
    INSTRUMENTED_SLOWDOWN = 200,
    OPTIMIZED_SLOWDOWN = 10,
};

typedef struct {
    const TuneOptions *options;
    const Progress *progress;
    Manifest *manifest;
    const char *scratch;  // laid out like the output folder
    size_t named_count;   // the first files are those that the user named
    bool shares_unknown;  // sampling was forbidden, so the profiles must tell
    Error *loss;          // why the busiest of the files that were skipped was, or NULL
    double lost_share;    // its share of the time
    Trial trial;
    uint64_t peak;         // of memory, when the kept copies were last checked; as in Trial
    StringVec programs;    // whose heap may be tuned
    char *own_allocator;   // a file of the command's that brings one, or NULL
    StringVec allocators;  // to try
} TuneJob;

// find.c
Error *add_file(TuneJob *job, const char *path);
Error *add_named_files(TuneJob *job);
void add_sampled_files(TuneJob *job, const Modules *modules);
Error *find_busy_files(TuneJob *job);
// Notes why a file with that share of the time is skipped, and takes over the error.
void lose_file(TuneJob *job, double share, Error *error);
// Fails if such a file has more of the time than all that are kept.
Error *check_work_is_tuned(TuneJob *job);
// The file, which is added as dropped if it is new; NULL if it cannot be tuned.
TunedFile *add_unused_file(TuneJob *job, const char *path);

// from_samples.c
Error *tune_from_samples(TuneJob *job);

// rewrite.c
// One file that cannot be rewritten need not stop the others. Takes over `error`, which may be
// NULL.
Error *drop_on_error(TuneJob *job, TunedFile *file, Error *error);
Error *instrument_files(TuneJob *job);
Error *train_files(TuneJob *job);
Error *optimize_files(TuneJob *job, const OptimizeOptions *recipe);
// Writes the file's copy under `folder`, and replaces `summary`.
Error *optimize_into(TuneJob *job, const OptimizeOptions *recipe, const TunedFile *file,
                     const char *folder, RewriteSummary *summary);

// search.c
// In these three, the kept copies were made with `recipe`. Each changes both.
Error *search_choices(TuneJob *job, OptimizeOptions *recipe);

// heap.c
Error *choose_heap(TuneJob *job, OptimizeOptions *recipe);

// memory.c
Error *fit_memory(TuneJob *job, OptimizeOptions *recipe);
// By how much that peak is over the limit.
uint64_t excess_memory(const TuneJob *job, uint64_t peak);
// Such as "1.20 times the original's memory". The caller frees it.
char *memory_text(const TuneJob *job, uint64_t peak);

// select.c
typedef enum {
    CHECK_INSTRUMENTED,  // only the exit status counts, since timing may show in the output
    CHECK_OPTIMIZED,
} CheckKind;

StandIns kept_copies(const TuneJob *job, const char *folder);
void choose_method(TuneJob *job);
Error *keep_well_behaved(TuneJob *job, CheckKind kind);
Verdict judge_speed(const Comparison *comparison);
Error *keep_faster(TuneJob *job);
// Measures the kept copies together, and returns what that says of them.
Error *measure_result(TuneJob *job, Verdict *verdict);
