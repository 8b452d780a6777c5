// The input is a program. It goes through the reader, the analyses, a stress rewrite and the
// verifier, all in memory, where the sanitizer sees a read of one byte too many.
#include "rewrite/job.h"
#include "rewrite/passes/passes.h"
#include "target.h"

static void shuffle(void *context, Copy *copy, size_t index, unsigned worker)
{
    (void)context;
    (void)worker;
    Random random = {index};
    lower_dispatch(copy);
    if (index % 2)
        fold_jumps(copy);
    shuffle_blocks(copy, &random);
}

static Error *rewrite(Job *job, Rejections *rejections, const uint8_t *data, size_t size)
{
    static const RewriteOptions options = {.input = "input", .threads = 1};
    TRY(job_load(job, &options, rejections, data, size));
    job_copy_functions(job, shuffle, NULL);
    return job_build(job);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Job job;
    Rejections rejections = {0};
    error_destroy(rewrite(&job, &rejections, data, size));
    VEC_FREE(&rejections);
    job_close(&job);
    return 0;
}
