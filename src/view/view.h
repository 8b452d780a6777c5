// Any mix of hone's files, as one HTML page.
#pragma once

#include "report/input.h"

#define DEFAULT_PAGE "report.html"

typedef struct {
    StringVec paths;
    const char *output;
    SampleSource samples;  // for each recording, less its path; its times go for traces too
    StringVec source_folders;
    bool no_source;
    const char *cpu;  // whose pipeline is modelled; NULL for this machine's
} ViewOptions;

Error *make_view(const ViewOptions *options, const Progress *progress);
