// One run of a server: it is started, put under a load once it is ready, and stopped.
#pragma once

#include "os/child.h"

#include <regex.h>

// The commands are for the shell. They run with no stand-ins.
typedef struct {
    const char *load;
    const char *ready;      // NULL to wait until the server is idle
    const regex_t *metric;  // NULL to judge by the server's CPU time
    bool lower_is_better;
} LoadPlan;

// `launch` is the load's, but that its onlooker watches the server. `end` has the load's status and
// wall time, and the server's peak. Its `cpu` is what the load cost: the server's CPU time for it,
// or the metric in a form where less is better. `failure` stays NULL if all went well; the caller
// frees it.
Error *run_under_load(const Command *command, const LoadPlan *plan, const Launch *launch,
                      ChildEnd *end, char **failure);
