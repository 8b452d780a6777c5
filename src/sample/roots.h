// Completes the stacks of one thread.
//
// A sample holds at most 64 KiB of stack. Where that ends, some function is running at some depth,
// and if an earlier sample saw the same function at the same depth, the callers that it had then
// are the best guess. If none did, the thread's memory may still hold them, as outer frames change
// slowly. Callers found that way are looked up again as often as time allows, so that a function
// whose frame hides its callers from every sample is not always charged to the first.
#pragma once

#include "sample/unwind.h"

typedef struct {
    Activation activation;
    uint32_t stack;
} TrailStep;

typedef struct {
    VEC(TrailStep) trail;  // the last stack, from its outer end
    uint32_t trail_base;   // the stack that it hangs from
    bool trail_is_guess;
    Map callers;         // from an identity to a stack, with a flag if it came from memory
    uint64_t next_look;  // the time until which memory is left alone
} Roots;

// The stack for a walk that has ended. It is counted in the recording if it is joined or cut.
uint32_t roots_complete(Roots *roots, Unwinder *unwinder, Walk *walk, WalkEnd end, uint64_t time);
// Leaves it empty.
void roots_deinit(Roots *roots);
