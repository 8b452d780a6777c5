// Drains the threads' chunks into a trace file while the program runs. Nothing in the shared memory
// is trusted: a program with a wild pointer spoils only its own events.
#pragma once

#include "trace/collect/track.h"

typedef struct {
    const TraceSettings *settings;
    const SharedSession *shared;
    const TraceClock *clock;
    const TracedFiles *files;
    const char *mirror;  // or NULL
    char *const *command;
    NewFile *file;
} Collection;

// As in a Trace.
typedef struct {
    int status, signal;
} CommandEnd;

#define UNKNOWN_END ((CommandEnd){-1, 0})

typedef struct TraceCollector TraceCollector;

TraceCollector *collector_create(const Collection *collection);
// Drains what is there. Returns how many milliseconds may pass before the next round.
int collector_round(TraceCollector *collector);
// A pause also brings the file up to date.
void collector_set_paused(TraceCollector *collector, bool is_paused);
// Stops the recording, completes the file and releases the collector.
// Sets `survivors` if any traced thread is still running.
Error *collector_finish(TraceCollector *collector, CommandEnd end, bool *survivors);
