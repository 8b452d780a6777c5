// One run of the rewriter. Instrumenting and optimizing differ only in which functions they choose,
// and in the passes that they run on each.
#pragma once

#include "base/pool.h"
#include "os/new_file.h"
#include "program/input.h"
#include "rewrite/emit/output.h"
#include "rewrite/rewrite.h"
#include "rewrite/verify/verify.h"

typedef struct {
    SkipReason skip;
    bool is_wanted;
    Image *image;         // NULL if it was not copied
    uint64_t calls;       // from the copies, by the profile
    uint64_t samples;     // of the original
    const char *problem;  // why its last copy was rejected; the next is to be a plain one
} Outcome;

typedef struct {
    const RewriteOptions *options;
    Input input;
    const Program *program;
    bool is_weighed_by_time;
    Outcome *outcomes;  // by function
    AssemblyOptions assembly;
    Output output;
    NewFile file, debug_file;
    char *debug_path;
    Rejections *rejections;
} Job;

// Runs on several threads. `index` is the function's, and `worker` as in PoolTask.
typedef void Transform(void *context, Copy *copy, size_t index, unsigned worker);

// Makes a whole output, in a job that it opens with `rejections`.
typedef Error *Attempt(void *context, Rejections *rejections);

// If the validator rejects some copies, the attempt is made again: with fewer passes
// for those, and then without them.
Error *attempt_until_valid(Attempt *attempt, void *context);

// Release `job` even after an error. Every function starts as wanted. job_build adds to
// `rejections`.
Error *job_open(Job *job, const RewriteOptions *options, Rejections *rejections);
// The same for bytes that the caller keeps; `options->input` only names them.
Error *job_load(Job *job, const RewriteOptions *options, Rejections *rejections,
                const uint8_t *data, size_t size);
// For an output that must behave as its original does in all things, gmon.out included.
void job_respect_self_profiling(Job *job);
// Copies the wanted functions that can be, and lists their images in `output`, by address.
void job_copy_functions(Job *job, Transform *transform, void *context);
// `is_dropped` is by image. Needs them still to be placed by address.
void job_drop_copies(Job *job, const bool *is_dropped, SkipReason reason);
// Finds why a function that was not wanted could not have been copied anyway, if it ran.
void job_explain_called(Job *job);
// Builds and verifies the output in memory.
Error *job_build(Job *job);
// The first writes the output under no name yet, and the second gives it that.
Error *job_write(Job *job);
Error *job_commit(Job *job);
void job_close(Job *job);

// `profile` may be NULL.
void summarize(const Job *job, const Profile *profile, RewriteSummary *summary);
// With enough of them, the summary weighs functions by their samples.
void count_samples(Job *job, const U64Vec *offsets);
