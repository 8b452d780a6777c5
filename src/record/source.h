// Gets samples from the best source that the system allows.
#pragma once

#include "os/events/names.h"
#include "os/watch.h"
#include "record/record.h"
#include "record/sampler.h"
#include "record/timer.h"

#include <poll.h>

typedef struct {
    const RecordOptions *options;
    const Progress *progress;
    NamedEvent event;
    char *name;             // of the event that is really used
    uint64_t frequency;     // or 0
    uint64_t burst_factor;  // 1 unless it samples in bursts
    uint64_t period;        // of a clock, in nanoseconds
    bool is_time, sees_kernel, is_timer;
    Sampler sampler;
    Timer timer;
    VEC(struct pollfd) wakers;
    uint64_t pause, longest_pause;  // nanoseconds
} SampleSupply;

// Finds the event by its name. Release `source` even after an error.
Error *source_init(SampleSupply *source, const RecordOptions *options, const Progress *progress,
                   EventHandler *handler, void *context);
// `child` is the command before its exec, or 0.
Error *source_open(SampleSupply *source, pid_t child);
Error *source_start(SampleSupply *source);
// Waits a short while, or until the watch has news, and delivers what has come.
void source_poll(SampleSupply *source, const Watch *watch);
// The same with a pause of the caller's, in nanoseconds. Returns the time up to which all has come.
uint64_t source_poll_after(SampleSupply *source, const Watch *watch, uint64_t pause);
// Delivers the rest. Returns a lower bound on the number of lost samples.
uint64_t source_stop(SampleSupply *source);
void source_deinit(SampleSupply *source);
