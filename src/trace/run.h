// Runs a command and records a trace of it.
#pragma once

#include "base/progress.h"
#include "rewrite/rewrite.h"
#include "trace/settings.h"

// Functions are traced if any of these is set.
typedef struct {
    FunctionFilter filter;
    StringVec modules;  // paths, or globs over the names of the program and its libraries
    uint64_t min_size;
} FunctionChoice;

typedef struct {
    const char *output;
    char *const *argv;
    TraceSettings settings;
    FunctionChoice functions;
    const char *user;  // whom the command may become; or NULL
    bool mirror, system_clock;
    void (*starting)(void *context);  // called just before the command gets the terminal
    void *context;
} TraceOptions;

static inline bool traces_functions(const FunctionChoice *choice)
{
    return choice->filter.only.count || choice->filter.skip.count || choice->modules.count ||
           choice->min_size;
}

// `status` becomes the command's.
Error *trace_command_run(const TraceOptions *options, const Progress *progress, int *status);

// Pauses or resumes the recording that is writing this file, and waits until it has.
Error *trace_set_paused(const char *path, bool is_paused);
