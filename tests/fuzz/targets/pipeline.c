// The input is a program. It is instrumented, given counts that no run could give, and optimized
// with every pass. The files are in the current folder.
#include "base/buffer.h"
#include "base/random.h"
#include "os/file.h"
#include "os/new_file.h"
#include "profile/file.h"
#include "rewrite/rewrite.h"
#include "target.h"

static Error *invent_counts(char *path, uint64_t seed)
{
    MappedFile mapped;
    TRY(file_map(path, &mapped));
    Buffer bytes = {0};
    buffer_bytes(&bytes, mapped.data, mapped.size);
    file_unmap(&mapped);
    ProfileHeader header;
    memcpy(&header, bytes.items, sizeof header);
    uint8_t *counts = bytes.items + counts_file_offset(&header);
    Random random = {seed};
    for (uint64_t i = 0; i < header.counter_count; i++)
        if (random_below(&random, 4))
            store_uint(counts + counter_offset(header.shards, i),
                       random_next(&random) >> random_below(&random, 64), 8);
    Error *error = file_write(path, FILE_ANY, bytes.items, bytes.count, 0600);
    VEC_FREE(&bytes);
    return error;
}

static Error *run(const uint8_t *data, size_t size, RewriteSummary summaries[2])
{
    char *profile = "profile";
    RewriteOptions files = {.input = "input", .output = "output", .threads = 1};
    TRY(file_write(files.input, FILE_ANY, data, size, 0600));
    TRY(instrument_file(&(InstrumentOptions){files, profile, .exact = size % 2}, &summaries[0]));
    TRY(invent_counts(profile, size));
    OptimizeOptions options = {files, {&profile, 1, 1}, .passes = passes_at_level(3)};
    return optimize_file(&options, &summaries[1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    RewriteSummary summaries[2] = {0};
    error_destroy(run(data, size, summaries));
    rewrite_summary_deinit(&summaries[0]);
    rewrite_summary_deinit(&summaries[1]);
    return 0;
}
