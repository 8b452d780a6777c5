// From a recording to the annotated source and code of its functions.
#pragma once

#include "report/annotate/output.h"
#include "report/input.h"

typedef struct {
    SampleSource source;
    const char *function;  // NULL for the one with the most self cost
    ListingStyle style;
} AnnotateOptions;

// Fills `table`, which starts zeroed; or if that is NULL, writes a listing to `out`.
Error *annotate(const AnnotateOptions *options, const Progress *progress, Table *table,
                Buffer *out);
