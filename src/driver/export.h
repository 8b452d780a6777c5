// Writes one of hone's files in another tool's format.
#pragma once

#include "driver/profiles.h"
#include "driver/report_input.h"
#include "report/export.h"

typedef struct {
    SampleSource samples;    // its path is the file's, of whatever kind that is
    ProfileSources sources;  // the same path, unless there is none
    bool chooses_samples;    // an option that only a recording can satisfy was given
    const char *binary;      // NULL for the one that the profile names
    const ExportFormat *format;
    const char *output;  // NULL to append to `out` and write no file
} ExportOptions;

Error *export_file(const ExportOptions *options, const Progress *progress, Buffer *out,
                   ProfileMatch *match);
