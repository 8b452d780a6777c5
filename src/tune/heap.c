// Trying settings of glibc's allocator, and other allocators. The choice is written into the copy
// of each busy program. One that has no copy gets one for that alone.
#include "base/memory.h"
#include "runtime/tuning.h"
#include "tune/allocators.h"
#include "tune/contest.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_ROUNDS = 3,
    SECOND_ROUNDS = 10,
    // A smaller process has next to nothing past the heap's first pages, which stay small.
    MIN_HUGE_PEAK = 16 << 20,
    // Room for larger inputs. It takes only address space.
    HUGE_HEAP_PER_PEAK = 4,
    MAX_HUGE_HEAP = 1 << 30,
    LOWER_PART_PERCENT = 70,  // of the peak
};

// Shares of the command's time, below which a setting has nothing to win.
#define MIN_KERNEL_SHARE 0.03
#define MIN_ALLOCATOR_SHARE 0.05
#define LARGE_ALLOCATOR_SHARE 0.1

typedef struct {
    TuneJob *job;
    OptimizeOptions *recipe;  // with the best so far
    double share;             // of the time, in the allocator
    ContestEnd last;
} HeapSearch;

static double find_share(const TuneJob *job)
{
    double share = 0;
    VEC_EACH (file, &job->manifest->files) {
        char *profile = profile_path(job->scratch, file);
        share += fmax(file->share, 0) * allocator_share(file->original, profile);
        free(profile);
    }
    return share;
}

static Error *try_heap(HeapSearch *search, HeapChoice heap)
{
    ComparePlan plan = search->job->options->plan;
    OptimizeOptions recipe = *search->recipe;
    recipe.heap = heap;
    char *name = heap_choice_text(&heap);
    bool is_partial = heap.huge_bytes && heap.huge_bytes < search->job->trial.peak;
    char *text = xformat("a heap with %s%s", name, is_partial ? ", for its lower part" : "");
    Challenger challenger = {text, &recipe, true, plan, plan};
    challenger.first.rounds = FIRST_ROUNDS;
    challenger.second.rounds = plan.rounds ? plan.rounds : SECOND_ROUNDS;
    Error *error = contest(search->job, &challenger, &search->last);
    if (search->last == CONTEST_WON)
        search->recipe->heap = heap;
    free(text);
    free(name);
    return error;
}

static Error *try_setting(HeapSearch *search, uint64_t setting)
{
    HeapChoice heap = search->recipe->heap;
    heap.settings |= setting;
    return try_heap(search, heap);
}

// The top of a heap is the least filled, so small pages there may bring it within the limit.
static Error *try_huge_pages(HeapSearch *search)
{
    uint64_t peak = search->job->trial.peak;
    HeapChoice heap = search->recipe->heap;
    heap.settings |= HEAP_HUGE_PAGES;
    heap.huge_bytes = MIN(HUGE_HEAP_PER_PEAK * peak, MAX_HUGE_HEAP);
    TRY(try_heap(search, heap));
    uint64_t lower_part = peak / 100 * LOWER_PART_PERCENT;
    if (search->last != CONTEST_TOO_LARGE || lower_part >= heap.huge_bytes)
        return NULL;
    heap.huge_bytes = lower_part;
    return try_heap(search, heap);
}

static uint64_t promising_settings(const HeapSearch *search)
{
    const Trial *trial = &search->job->trial;
    bool is_large = trial->peak >= MIN_HUGE_PEAK;
    return (search->share >= MIN_ALLOCATOR_SHARE ? HEAP_NO_FAST_BINS : 0) |
           (is_large ? HEAP_HUGE_PAGES : 0) |
           (trial->peak && trial->kernel_share >= MIN_KERNEL_SHARE &&
                    trial->faults > 2 * trial->peak / PAGE_BYTES
                ? HEAP_KEEPS_MEMORY
                : 0);
}

static Error *try_choices(HeapSearch *search)
{
    uint64_t settings = promising_settings(search);
    if (settings & HEAP_NO_FAST_BINS)
        TRY(try_setting(search, HEAP_NO_FAST_BINS));
    if (settings & HEAP_HUGE_PAGES)
        TRY(try_huge_pages(search));
    if (settings & HEAP_KEEPS_MEMORY && !(search->recipe->heap.settings & HEAP_HUGE_PAGES))
        TRY(try_setting(search, HEAP_KEEPS_MEMORY));
    VEC_EACH (path, &search->job->allocators)
        TRY(try_heap(search, (HeapChoice){.allocator = *path}));
    return NULL;
}

static bool is_fit_carrier(const char *path)
{
    ElfFile elf;
    Error *error = elf_open(path, &elf);
    bool is_fit = !error && can_choose_heap(&elf);
    error_destroy(error);
    elf_deinit(&elf);
    return is_fit;
}

// Keeps in `before` what the file was, if it is now a copy with no code of its own.
static Error *make_carrier(HeapSearch *search, const char *path, Manifest *before)
{
    TuneJob *job = search->job;
    TunedFile *file = is_fit_carrier(path) ? add_unused_file(job, path) : NULL;
    if (!file || file->verdict == VERDICT_MISBEHAVES || file->verdict == VERDICT_UNPROVEN)
        return NULL;
    file->carries_heap = true;
    if (file->verdict == VERDICT_KEPT)
        return NULL;
    VEC_PUSH(&before->files, *file);
    file->verdict = VERDICT_KEPT;
    file->is_heap_only = true;
    file->summary = (RewriteSummary){0};
    return optimize_into(job, search->recipe, file, job->scratch, &file->summary);
}

static void undo_carriers(Manifest *manifest, Manifest *before)
{
    VEC_EACH (file, &manifest->files) {
        VEC_EACH (old, &before->files) {
            if (old->original != file->original)
                continue;
            rewrite_summary_deinit(&file->summary);
            *file = *old;
            old->summary = (RewriteSummary){0};
        }
        file->carries_heap = false;
    }
}

static Error *search_with_carriers(HeapSearch *search, Manifest *before)
{
    TuneJob *job = search->job;
    bool any = false;
    VEC_EACH (path, &job->programs)
        TRY(make_carrier(search, *path, before));
    VEC_EACH (file, &job->manifest->files)
        any |= file->carries_heap;
    if (!any && job->allocators.count)
        progress_note(
            job->progress,
            "no other allocator is tried, since no busy program that may be tuned uses glibc's");
    return any ? try_choices(search) : NULL;
}

Error *choose_heap(TuneJob *job, OptimizeOptions *recipe)
{
    if (job->own_allocator && job->allocators.count)
        progress_note(job->progress, "no other allocator is tried, since %s brings one",
                      job->own_allocator);
    HeapSearch search = {job, recipe, .share = job->own_allocator ? 0 : find_share(job)};
    if (job->own_allocator || (!promising_settings(&search) && !job->allocators.count))
        return NULL;
    Manifest before = {0};
    Error *error = search_with_carriers(&search, &before);
    if (!heap_is_chosen(&recipe->heap))
        undo_carriers(job->manifest, &before);
    VEC_EACH (old, &before.files)
        rewrite_summary_deinit(&old->summary);
    VEC_FREE(&before.files);
    if (!error && !job->allocators.count && search.share >= LARGE_ALLOCATOR_SHARE)
        progress_note(
            job->progress,
            "about %.0f%% of the time goes to malloc and free; --allocator auto also tries "
            "other allocators",
            100 * search.share);
    return error;
}
