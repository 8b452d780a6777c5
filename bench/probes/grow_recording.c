// Writes a recording of COUNT samples, drawn from a real one: grow_recording IN COUNT OUT
//
// A longer run would also meet more stacks, so one sample in ten hangs its innermost frames under
// a caller from another sample. The distinct stacks then grow in step with the samples.
#include "base/random.h"
#include "os/file.h"
#include "os/new_file.h"
#include "recording/file.h"
#include "recording/open.h"

#include <stdio.h>

enum {
    GRAFT_ONE_IN = 10,
    GRAFT_FRAMES = 3,
    BATCH_SAMPLES = 50000,
};

static uint32_t graft(Recording *recording, uint32_t trunk, uint32_t twig)
{
    uint32_t frames[GRAFT_FRAMES];
    size_t count = 0;
    for (; count < GRAFT_FRAMES && twig != NONE; twig = recording->stacks.items[twig].caller)
        frames[count++] = recording->stacks.items[twig].frame;
    while (count)
        trunk = recording_stack(recording, trunk, frames[--count]);
    return trunk;
}

static void grow(Recording *recording, uint64_t count, RecordingWriter *writer)
{
    VEC(Sample) real = {0};
    VEC_APPEND(&real, recording->samples.items, recording->samples.count);
    recording->samples.count = 0;
    size_t real_stacks = recording->stacks.count;
    Random random = {1};
    uint64_t time = recording->start_time;
    for (uint64_t i = 1; i <= count; i++) {
        Sample sample = real.items[random_below(&random, real.count)];
        sample.time = time += sample.weight;
        if (random_below(&random, GRAFT_ONE_IN) == 0)
            sample.stack = graft(recording, random_below(&random, real_stacks), sample.stack);
        VEC_PUSH(&recording->samples, sample);
        if (i % BATCH_SAMPLES == 0 || i == count)
            recording_writer_add(writer, recording, i == count);
    }
    VEC_FREE(&real);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    Recording recording;
    RecordingWriter writer = {0};
    Error *error = recording_open(argv[1], &recording);
    if (!error && !recording.samples.count)
        error = error_new("%s: has no samples", argv[1]);
    if (!error) {
        grow(&recording, strtoull(argv[2], NULL, 10), &writer);
        error =
            file_write(argv[3], FILE_ANY, writer.out.items, writer.out.count, file_default_mode());
    }
    int status = error != NULL;
    if (error)
        fprintf(stderr, "%s\n", error->message);
    else
        printf("%zu\n", recording.stacks.count);
    error_destroy(error);
    recording_writer_deinit(&writer);
    recording_deinit(&recording);
    return status;
}
