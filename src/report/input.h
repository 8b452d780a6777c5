// A recording, opened for reporting: its chosen samples, and what their frames mean.
#pragma once

#include "base/progress.h"
#include "report/places/places.h"
#include "report/selection.h"

typedef struct {
    const char *path;  // NULL for the last recording
    SampleFilter filter;
    Detail detail;
    StringVec binary_folders;  // where files may have moved to
} SampleSource;

// It points into itself, so it must not be moved.
typedef struct {
    char *path;
    Recording recording;
    Selection selection;
    Places places;
} SampleInput;

// Passes on the warnings. Release `input` even after an error.
Error *sample_input_open(const SampleSource *source, const Progress *progress, SampleInput *input);
void sample_input_close(SampleInput *input);

// As routines_named, with an error if there is none.
Error *sample_input_choose(const SampleInput *input, const char *pattern, bool **is_chosen);
// Notes the first few, each once, and says how many more there are.
void note_warnings(const Progress *progress, const StringVec *warnings);
