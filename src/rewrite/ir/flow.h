// What follows from a copy's code as it stands, across inlined bodies.
#pragma once

#include "rewrite/ir/copy.h"

// Checks the structure, and sets `problem` if it is wrong. Works out the joins, and how much is
// pushed at each place, from which the unwind rows follow.
void copy_settle(Copy *copy);
// By node: what may be read from its start on, before it is written. The caller frees it.
RegSet *copy_liveness(const Copy *copy);
// The same for what the copy's own instructions read before the next call.
RegSet *copy_own_reads(const Copy *copy);
// The copy as text. It must be settled.
void copy_dump(const Copy *copy, Buffer *out);
