// Other tools' formats. A format has a writer for each kind of input that it can express.
#pragma once

#include "profile/profile.h"
#include "program/program.h"
#include "report/places/places.h"
#include "report/selection.h"

// `profile` is of `program`.
typedef Error *ProfileWriter(const Profile *profile, const Program *program, Buffer *out);
typedef Error *SampleWriter(const Selection *selection, Places *places, Buffer *out);

typedef struct {
    const char *name;
    ProfileWriter *write_profile;  // each may be NULL
    SampleWriter *write_samples;
    bool takes_traces, is_binary;
} ExportFormat;

// Ends with one that has no name.
extern const ExportFormat export_formats[];

ProfileWriter export_fdata, export_callgrind, export_lcov;
SampleWriter export_folded, export_pprof, export_callgrind_samples, export_chrome_samples;
