// What a run of the rewriter did, in figures.
#include "base/memory.h"
#include "recording/recorded_file.h"
#include "rewrite/job.h"

enum {
    ENOUGH_SAMPLES = 20,
    BYTES_PER_INSTRUCTION = 4,  // on average
};

typedef struct {
    Map lines, pages;
} Footprint;

static void touch(Footprint *footprint, uint64_t start, uint64_t end)
{
    for (uint64_t line = start / CACHE_LINE_BYTES; line * CACHE_LINE_BYTES < end; line++) {
        map_at(&footprint->lines, line);
        map_at(&footprint->pages, line * CACHE_LINE_BYTES / PAGE_BYTES);
    }
}

static void touch_old_blocks(Footprint *footprint, const Function *function,
                             const FunctionCounts *counts)
{
    VEC_EACH (block, &counts->blocks)
        if (block->count && block->size <= function->size)
            touch(footprint, block->address, block->address + block->size);
}

static void finish_footprint(Footprint *footprint, uint64_t *bytes, uint64_t *pages)
{
    *bytes = footprint->lines.count * CACHE_LINE_BYTES;
    *pages = footprint->pages.count;
    map_deinit(&footprint->lines);
    map_deinit(&footprint->pages);
}

static void measure_hot_code(const Job *job, const Profile *profile, RewriteSummary *summary)
{
    Footprint before = {0};
    Footprint after = {0};
    for (size_t i = 0; i < job->program->functions.count; i++) {
        const Function *function = &job->program->functions.items[i];
        const Image *image = job->outcomes[i].image;
        bool was_weighed = image || job->outcomes[i].skip == SKIP_NO_GAIN;
        const FunctionCounts *counts =
            was_weighed ? profile_function(profile, function->address) : NULL;
        if (!counts)
            continue;
        touch_old_blocks(&before, function, counts);
        if (!image) {
            touch_old_blocks(&after, function, counts);
            continue;
        }
        uint64_t start = image->fragments[FRAGMENT_HOT].code.address;
        VEC_EACH (range, &image->executed)
            touch(&after, start + range->start, start + range->end);
        summary->taken_branches_after += image->taken_branches;
    }
    finish_footprint(&before, &summary->hot_bytes_before, &summary->hot_pages_before);
    finish_footprint(&after, &summary->hot_bytes_after, &summary->hot_pages_after);
}

static uint64_t executed_instructions(const FunctionCounts *counts)
{
    uint64_t bytes = 0;
    VEC_EACH (block, &counts->blocks)
        bytes += block->count * block->size;
    return (bytes + BYTES_PER_INSTRUCTION - 1) / BYTES_PER_INSTRUCTION;
}

static void tally(Tally *tally, const Function *function, uint64_t weight)
{
    tally->functions++;
    tally->bytes += function->size;
    tally->weight += weight;
}

// A function that could not be counted is taken to run all of its code once a call.
static uint64_t weight_of(const Job *job, const Profile *profile, size_t index)
{
    if (job->is_weighed_by_time)
        return job->outcomes[index].samples;
    const Function *function = &job->program->functions.items[index];
    const FunctionCounts *counts = profile ? profile_function(profile, function->address) : NULL;
    if (counts)
        return executed_instructions(counts);
    return job->outcomes[index].calls * (function->size / BYTES_PER_INSTRUCTION + 1);
}

void summarize(const Job *job, const Profile *profile, RewriteSummary *summary)
{
    for (size_t i = 0; i < job->program->functions.count; i++) {
        const Function *function = &job->program->functions.items[i];
        const Outcome *outcome = &job->outcomes[i];
        uint64_t weight = weight_of(job, profile, i);
        if (outcome->skip)
            tally(&summary->skipped[outcome->skip], function, weight);
        else if (!outcome->image)
            tally(&summary->not_run, function, job->is_weighed_by_time ? weight : 0);
        if (!outcome->image)
            continue;
        tally(&summary->copied, function, weight);
        summary->unpatched_entries += !outcome->image->is_patched;
        VEC_PUSH(&summary->functions,
                 {function->address, function->symbol ? xstrdup(function->symbol) : NULL});
    }
    summary->is_weighed_by_time = job->is_weighed_by_time;
    summary->has_debug_file = job->output.debug_file.count > 0;
    if (profile)
        measure_hot_code(job, profile, summary);
}

void count_samples(Job *job, const U64Vec *offsets)
{
    const Program *program = job->program;
    VEC_EACH (offset, offsets) {
        const Function *function =
            program_function_at(program, address_of_offset(&program->elf, *offset));
        if (function)
            job->outcomes[function - program->functions.items].samples++;
    }
    job->is_weighed_by_time = offsets->count >= ENOUGH_SAMPLES;
}

void rewrite_summary_deinit(RewriteSummary *summary)
{
    VEC_EACH (function, &summary->functions)
        free(function->symbol);
    VEC_FREE(&summary->functions);
    VEC_FREE(&summary->dump);
}
