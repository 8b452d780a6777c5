// The options of `hone trace`, from its command line and from its configuration file.
#pragma once

#include "cli/command.h"
#include "trace/run.h"

extern const Option option_trace_output, option_pause, option_resume;
extern const Option *const trace_options[];

typedef struct {
    TraceOptions options;
    char *output, *user;
} TraceRequest;

// Release `request` even after an error.
Error *read_trace_request(Call *call, TraceRequest *request);
void trace_request_deinit(TraceRequest *request);
