// The samples that a report is about, summed by thread and stack. All later work is in proportion
// to the distinct stacks, however many samples there are.
#pragma once

#include "recording/recording.h"

// Shares are of `weight`, since a sample may stand for more events than the next. The sampling
// error depends on `samples`.
typedef struct {
    uint64_t samples, weight;
    uint64_t waiting : 56;  // of those samples
    uint64_t states : 8;    // a bit for each that those are in
} Cost;

static inline void cost_add(Cost *sum, Cost cost)
{
    sum->samples += cost.samples;
    sum->weight += cost.weight;
    sum->waiting += cost.waiting;
    sum->states |= cost.states;
}

static inline Cost cost_of_sample(const Sample *sample)
{
    bool waits = sample->state != STATE_RUNNING;
    return (Cost){sample->count, sample->weight, waits ? sample->count : 0, waits << sample->state};
}

// What its samples waited in, such as "lock, io"; NULL if none did. The caller frees it.
char *cost_waits_text(Cost cost);

// Orders the greater cost first.
static inline int costlier_first(Cost a, Cost b)
{
    return a.weight != b.weight ? COMPARE(b.weight, a.weight) : COMPARE(b.samples, a.samples);
}

// From 0 to 1.
double cost_share(Cost part, Cost whole);
// Half the width of the 95% interval around that share.
double cost_margin(Cost part, Cost whole);

// A zeroed one takes every sample of the first event that has any.
typedef struct {
    const char *event;
    uint64_t from, to;  // nanoseconds after the start; `to` is excluded, and 0 stands for the end
    bool has_pid, has_tid;
    uint32_t pid, tid;
    unsigned states;  // a bit for each RunState that is wanted; 0 for all
    bool keeps_idle;
} SampleFilter;

// Whether it leaves out some of the run, so that counts of the whole do not apply.
static inline bool sample_filter_narrows(const SampleFilter *filter)
{
    return filter->from || filter->to || filter->has_pid || filter->has_tid || filter->states;
}

typedef struct {
    uint32_t thread, stack;
    Cost cost;
    RunState state;
} StackCost;

typedef struct {
    const Recording *recording;
    SampleFilter filter;
    uint32_t event;
    VEC(StackCost) stacks;  // by thread
    Cost total, by_state[STATE_COUNT];
    U32Vec idle_stacks;  // as from find_idle_pools; empty if none is left out
    size_t idle_threads;
    uint64_t first_time, last_time;
} Selection;

// Fails if no sample is left. Release `selection` even after an error.
Error *selection_make(const Recording *recording, const SampleFilter *filter, Selection *selection);
bool selection_has(const Selection *selection, const Sample *sample);
void selection_deinit(Selection *selection);

static inline const RecordedEvent *selection_event(const Selection *selection)
{
    return &selection->recording->events.items[selection->event];
}
