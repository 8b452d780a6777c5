// Finds the copies that would save less than they cost, in taken jumps. Getting into a copy takes
// an entry jump for each call through a pointer, and staying in it a look-up for each jump to a
// stored label.
//
// Most code repays that by lying closer together, even where it saves no jump. Two kinds do not:
// an interpreter's loop that goes from label to label, and a file that was already laid out by a
// profile, probably a broader one than ours.
#pragma once

#include "rewrite/passes/function_order.h"

// The taken branches and the jumps to labels, as the original runs. Needs a fresh copy with counts.
void count_old_jumps(const Copy *copy, CallerProfile *summary);
// By function; the caller frees it. Needs the remaining calls. Only if `may_be_strict`
// is a file taken to be laid out already.
bool *find_poor_copies(const CallerProfile *functions, size_t count, bool may_be_strict);
