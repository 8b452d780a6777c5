// Matches functions against the patterns of --skip and --only.
#pragma once

#include "rewrite/job.h"

// Sets SKIP_BY_REQUEST on the functions that the filter rules out.
void apply_filter(const FunctionFilter *filter, const Program *program, Outcome *outcomes);
// Sets the flag of each of `patterns`, one of the filter's two lists, that chooses more than stubs.
void mark_used_patterns(const FunctionFilter *filter, const StringVec *patterns,
                        const Program *program, bool *is_used);
