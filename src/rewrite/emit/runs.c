#include "rewrite/emit/runs.h"

#include "base/sort.h"

static Range run_range(const Fragment *fragment, const FrameRun *run)
{
    uint64_t start = fragment->code.address + run->offset;
    return (Range){start, start + run->size};
}

void list_runs(const Output *output, PlacedRuns *runs)
{
    VEC_EACH (image, &output->placement) {
        for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++) {
            const Fragment *fragment = &(*image)->fragments[kind];
            VEC_EACH (run, &fragment->runs)
                if (run->size)
                    VEC_PUSH(runs,
                             {run->function->address, run_range(fragment, run), run, *image, kind});
        }
    }
    VEC_SORT_BY_KEY(runs);
}

PlacedRuns runs_of(const PlacedRuns *runs, uint64_t function)
{
    size_t first = VEC_LOWER_BOUND(runs, function);
    size_t count = VEC_LOWER_BOUND(runs, function + 1) - first;
    return (PlacedRuns){.items = count ? runs->items + first : NULL, .count = count};
}

Range entry_run(const Image *image)
{
    const Fragment *hot = &image->fragments[FRAGMENT_HOT];
    const FrameRun *run = hot->runs.items;
    while (run->offset + run->size <= image->entry)
        run++;
    return run_range(hot, run);
}
