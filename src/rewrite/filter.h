// Matches functions against the patterns of --skip and --only.
#pragma once

#include "base/progress.h"
#include "rewrite/job.h"

// Sets SKIP_BY_REQUEST on the functions that the filter rules out.
void apply_filter(const FunctionFilter *filter, const Program *program, Outcome *outcomes);

// These catch a mistyped pattern: an --only that matches nothing is an error, and a --skip a note.
Error *check_filter(const RewriteOptions *options, const Progress *progress);
// For patterns that several files share. A match in one of them is enough.
Error *check_filter_across(const RewriteOptions *options, const StringVec *paths,
                           const Progress *progress);
// Sets the flag of each of `patterns`, one of the filter's two lists, that chooses more than stubs.
void mark_used_patterns(const FunctionFilter *filter, const StringVec *patterns,
                        const Program *program, bool *is_used);
