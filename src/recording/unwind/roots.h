// Completes the stacks of one thread from what its earlier samples showed.
//
// Most of a stack is as it was in the last sample. Once a walk meets that trail, it is enough to
// see that the trail's return addresses are all still in place.
//
// A sample holds at most 64 KiB of stack. Where that ends, some function is running at some depth,
// and if an earlier sample saw the same function at the same depth, the callers that it had then
// are the best guess. If none did, the thread's memory may still hold them, as outer frames change
// slowly. Callers found that way are looked up again as often as time allows, so that a function
// whose frame hides its callers from every sample is not always charged to the first.
#pragma once

#include "recording/unwind/unwind.h"

typedef struct {
    uint32_t stack;
    bool is_guess;  // it was read from memory, after the sample
    bool is_cut;
} Callers;

typedef struct {
    Activation activation;
    uint32_t stack;
} TrailStep;

typedef struct {
    uint64_t cfa;
    uint32_t function;
    Callers callers;
} SeenActivation;

typedef struct {
    VEC(TrailStep) trail;           // the last stack, from its outer end
    Callers trail_base;             // what that hangs from
    uint64_t space_version;         // when it was walked
    size_t shared;                  // how many of its steps the present walk did not need to take
    VEC(SeenActivation) sightings;  // of recent activations, the newest last
    uint64_t next_look;             // the time until which memory is left alone
} Roots;

// Walks as far as is needed.
WalkEnd roots_walk(Roots *roots, Unwinder *unwinder, Walk *walk);
// The stack for that walk. It is counted in the recording if it is joined or cut.
uint32_t roots_complete(Roots *roots, Unwinder *unwinder, Walk *walk, WalkEnd end, uint64_t time);
// Leaves it empty.
void roots_deinit(Roots *roots);
