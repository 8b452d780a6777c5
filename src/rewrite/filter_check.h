// Catching a mistyped pattern: an --only that matches nothing is an error, and a --skip a note.
#pragma once

#include "base/progress.h"
#include "rewrite/rewrite.h"

Error *check_filter(const RewriteOptions *options, const Progress *progress);
// For patterns that several files share. A match in one of them is enough.
Error *check_filter_across(const RewriteOptions *options, const StringVec *paths,
                           const Progress *progress);
