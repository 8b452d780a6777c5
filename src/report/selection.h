// The samples that a report is about, summed by thread and stack. All later work is in proportion
// to the distinct stacks, however many samples there are.
#pragma once

#include "recording/recording.h"

// Shares are of `weight`, since a sample may stand for more events than the next. The sampling
// error depends on `samples`.
typedef struct {
    uint64_t samples, weight;
} Cost;

static inline void cost_add(Cost *sum, Cost cost)
{
    sum->samples += cost.samples;
    sum->weight += cost.weight;
}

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
} SampleFilter;

typedef struct {
    uint32_t thread, stack;
    Cost cost;
} StackCost;

typedef struct {
    const Recording *recording;
    SampleFilter filter;
    uint32_t event;
    VEC(StackCost) stacks;  // by thread
    Cost total;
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
