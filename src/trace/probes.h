// Gives probes to the chosen functions, in copies of the files that hold them.
#pragma once

#include "trace/run.h"
#include "trace/traced_file.h"

typedef struct {
    const FunctionChoice *choice;
    const char *executable;  // the command's
    const char *folder;      // for the copies
    const char *session;
    const Progress *progress;
} ProbePlan;

// The caller releases `files`, even after an error.
Error *add_trace_probes(const ProbePlan *plan, TracedFiles *files);
