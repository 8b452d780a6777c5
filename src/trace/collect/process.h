// The collector runs as a process of its own, in its own group, so that the trace is completed
// even if hone and the command are killed together.
#pragma once

#include "trace/collect/collector.h"

typedef struct {
    pid_t pid;
    int channel;
    bool has_died;  // so it has removed nothing
} CollectorProcess;

// Once this succeeds, the collector is the one to remove `folder` and the shared memory.
Error *collector_start(const Collection *collection, const char *folder, CollectorProcess *process);
// Waits until the file is complete. Sets `survivors` as collector_finish does.
Error *collector_stop(CollectorProcess *process, CommandEnd end, bool *survivors);

// The process that is writing this file, or 0.
pid_t collector_of(const char *path);
