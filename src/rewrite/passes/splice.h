// Puts a callee's body in place of a call to it.
//
// A callee that uses the stack gets a real return address, and keeps its own unwind rows and
// exception table. So every walker of the stack sees both frames, the push is still the stack's
// probe, and any path may leave for old code and return from there. A leaf may do with less: see
// FrameKind.
#pragma once

#include "rewrite/ir/copy.h"

typedef struct {
    Copy *host;
    const Copy *body;
    FrameKind frame;
    bool has_shadow_stack;  // the file may run with one
} Splice;

// Replaces the call at `at` in the host's node `index`. Returns how many of the node's own ops are
// left in it, or NONE if it cannot be done.
uint32_t splice_body(const Splice *splice, uint32_t index, size_t at);
// Whether a jump to the address, with no frame, may be made as a call.
bool is_ordinary_callee(const Program *program, uint64_t address);
