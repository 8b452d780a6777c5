// Finds the files that a command spends its time in, by looking on while it runs once.
#pragma once

#include "os/child.h"
#include "record/sampler.h"
#include "recording/spaces.h"
#include "tune/survey/modules.h"

typedef struct {
    Modules modules;
    // Why sampling was not possible, or NULL. If set, each module has the samples of every process
    // that mapped it, which is only an upper bound.
    Error *refusal;
    uint64_t foreign_samples;  // of processes under another root, whose files are not those here
    Map roots;                 // by process: 1 if it is ours, and 2 if not
    pid_t pid;
    Sampler sampler;
    Spaces spaces;
} Survey;

// Launch the command with this onlooker, and finish once it has ended.
Onlooker survey_begin(Survey *survey);
void survey_finish(Survey *survey);
void survey_deinit(Survey *survey);
