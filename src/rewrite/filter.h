// Matches functions against the patterns of --skip and --only.
#pragma once

#include "rewrite/job.h"

// Sets SKIP_BY_REQUEST on the functions that the filter rules out.
void apply_filter(const FunctionFilter *filter, const Program *program, Outcome *outcomes);
