// Pipeline analysis of a file's loops. To analyse one loop of an open module, see pipeline/study.h.
#pragma once

#include "pipeline/study.h"

typedef struct {
    const char *path;
    const char *function;  // a name or an address; NULL for that of the blocks, or else for all
    U64Vec blocks;         // addresses within those to take as one iteration, in place of loops
    HoneOptions debug;
    StudyOptions options;
} PipelineRequest;

typedef struct {
    HoneModule *module;
    Studies studies;      // by function, then by address
    size_t not_analysed;  // functions of a whole file
} PipelineResult;

// Release `result` even after an error.
Error *analyse_pipeline(const PipelineRequest *request, PipelineResult *result);
void pipeline_result_deinit(PipelineResult *result);
