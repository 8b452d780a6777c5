// Writes one of hone's files in another tool's format.
#pragma once

#include "export/formats.h"
#include "profile/load.h"
#include "report/input.h"
#include "text/outlet.h"

typedef struct {
    SampleSource samples;    // its path is the file's, of whatever kind that is
    ProfileSources sources;  // the same path, unless there is none
    bool chooses_samples;    // an option that only a recording can satisfy was given
    const char *binary;      // NULL for the one that the profile names
    const ExportFormat *format;
    const char *output;  // NULL to write to the outlet and write no file
} ExportOptions;

Error *export_file(const ExportOptions *options, const Progress *progress, const Outlet *outlet,
                   ProfileMatch *match);
