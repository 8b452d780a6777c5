// Samples a command, a process or the whole system, and writes a recording as it goes.
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "base/vec.h"

#include <sys/types.h>

typedef struct {
    const char *output;
    char *const *argv;  // may be NULL; with `pid` or `whole_system` it only sets the duration
    pid_t pid;
    bool whole_system;
    const char *event;
    uint64_t frequency, period;  // one of them is 0
    bool is_default_rate;
    // `frequency` is then an average. While the kernel's clock is armed, a context switch must set
    // a timer, which under a hypervisor can cost a busy server a third of its time.
    bool in_bursts;
    size_t stack_bytes;
    bool branches;
    bool wall;          // also while threads wait
    bool is_temporary;  // so it is not the one that reports take by default
    StringVec words;    // the options as they were typed, to keep in the recording
} RecordOptions;

typedef struct {
    char *event;  // the caller frees it
    uint64_t samples, lost, cut, joined, throttles, bytes;
    int status;  // the command's, as a shell gives it
} RecordResult;

// If the command cannot be started, no file is touched. A later error leaves the command to finish.
Error *record(const RecordOptions *options, const Progress *progress, RecordResult *result);
