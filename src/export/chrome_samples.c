// The Trace Event format, as a flame chart for each thread. A function's slice lasts for as long
// as one sample after another finds it at the same place on the stack.
#include "export/chrome_events.h"
#include "export/formats.h"
#include "report/breakdown.h"

enum {
    DEFAULT_PERIOD = 1000000  // nanoseconds
};

typedef struct {
    uint64_t start, end;  // in nanoseconds
    uint32_t node, thread;
} Slice;

typedef struct {
    U64Vec open;  // slices, the outermost first
    uint64_t last_start, end;
    bool has_samples;
} Track;

typedef struct {
    const Selection *selection;
    Breakdown functions;
    Track *tracks;      // by thread
    VEC(Slice) slices;  // each before those within it, as readers want where times are equal
    U32Vec entered;
    Map latest_by_tid;  // to a track, from 1
} Charting;

static uint64_t duration_of(const Selection *selection, const Sample *sample)
{
    uint64_t frequency = selection->recording->frequency;
    if (selection_event(selection)->is_time)
        return sample->weight;
    return sample->count * (frequency ? 1000000000 / frequency : (uint64_t)DEFAULT_PERIOD);
}

static void close_slices(Charting *charting, Track *track, size_t depth, uint64_t time)
{
    while (track->open.count > depth)
        charting->slices.items[VEC_POP(&track->open)].end = time;
}

static bool is_open(const Charting *charting, const Track *track, uint32_t node)
{
    uint32_t depth = charting->functions.tree.nodes.items[node].depth;
    return depth == 0 || (depth <= track->open.count &&
                          charting->slices.items[track->open.items[depth - 1]].node == node);
}

// After exec a thread is a new one to the recording, but not to a reader, for whom its slices must
// not overlap.
static void end_predecessor(Charting *charting, uint32_t thread, uint64_t time)
{
    uint64_t *latest =
        map_at(&charting->latest_by_tid, charting->selection->recording->threads.items[thread].tid);
    if (*latest)
        charting->tracks[*latest - 1].end = MIN(charting->tracks[*latest - 1].end, time);
    *latest = thread + 1;
}

static void add_sample(Charting *charting, const Sample *sample)
{
    const Recording *recording = charting->selection->recording;
    const CallTree *tree = &charting->functions.tree;
    Track *track = &charting->tracks[sample->thread];
    uint64_t duration = duration_of(charting->selection, sample);
    uint64_t time = sample->time - recording->start_time;
    if (sample->state != STATE_RUNNING)
        time = MAX(time - MIN(time, duration), track->end);
    uint64_t start = sample->time ? MAX(time, track->last_start) : track->end;
    if (!track->has_samples && sample->time)
        end_predecessor(charting, sample->thread, start);
    // The thread did not run in between.
    if (start > track->end + duration)
        close_slices(charting, track, 0, track->end);
    uint32_t node = tree->node_of_stack.items[sample->stack];
    for (; !is_open(charting, track, node); node = tree->nodes.items[node].parent)
        VEC_PUSH(&charting->entered, node);
    close_slices(charting, track, tree->nodes.items[node].depth, start);
    while (charting->entered.count) {
        VEC_PUSH(&track->open, charting->slices.count);
        VEC_PUSH(&charting->slices,
                 (Slice){start, start, VEC_POP(&charting->entered), sample->thread});
    }
    track->last_start = start;
    track->end = start + duration;
    track->has_samples = true;
}

// Whole microseconds, since readers add `ts` and `dur` in floating point, and then compare.
static void write_slice(Buffer *out, const Charting *charting, const Slice *slice)
{
    const Items *items = &charting->functions.items;
    const Item *item = &items->items.items[charting->functions.tree.nodes.items[slice->node].item];
    const Recording *recording = charting->selection->recording;
    const RecordedThread *thread = &recording->threads.items[slice->thread];
    chrome_open_event(out, 'X', recording->processes.items[thread->process].pid, thread->tid,
                      item_name(items, item));
    json_text(out, "cat", path_name(places_module_path(items->places, item->module)));
    json_count(out, "ts", slice->start / 1000);
    json_count(out, "dur", slice->end / 1000 - slice->start / 1000);
    json_close(out, '}');
}

Error *export_chrome_samples(const Selection *selection, Places *places, Buffer *out)
{
    const Recording *recording = selection->recording;
    Charting charting = {selection, .tracks = xcalloc(recording->threads.count, sizeof(Track))};
    breakdown_make(selection, places, BY_FUNCTION, NULL, NULL, &charting.functions);
    VEC_EACH (sample, &recording->samples)
        if (selection_has(selection, sample))
            add_sample(&charting, sample);
    chrome_begin(out, "ms");
    for (uint32_t i = 0; i < recording->threads.count; i++) {
        const RecordedThread *thread = &recording->threads.items[i];
        Track *track = &charting.tracks[i];
        close_slices(&charting, track, 0, track->end);
        VEC_FREE(&track->open);
        if (!track->has_samples)
            continue;
        const RecordedProcess *process = &recording->processes.items[thread->process];
        chrome_name(out, process->pid, thread->tid, "process_name", process->name);
        chrome_name(out, process->pid, thread->tid, "thread_name", thread->name);
    }
    VEC_EACH (slice, &charting.slices)
        write_slice(out, &charting, slice);
    chrome_end(out);
    VEC_FREE(&charting.slices);
    VEC_FREE(&charting.entered);
    map_deinit(&charting.latest_by_tid);
    free(charting.tracks);
    breakdown_deinit(&charting.functions);
    return NULL;
}
