// Finds the functions of an older build's profile in a program.
#pragma once

#include "profile/profile.h"
#include "program/program.h"

// What a function's code looks like, wherever it is.
typedef struct {
    uint64_t signature;  // of its block hashes, in order; 0 if it has none
    U32Vec hashes;
} Likeness;

typedef struct {
    const Profile *old;
    const Program *program;
    uint32_t *to_new;                   // by the profile's function; NONE if it has no partner
    uint32_t *to_old;                   // by the program's function
    bool *by_name;                      // by the profile's function
    Likeness *old_shapes, *new_shapes;  // empty for those matched by name
} FunctionMatch;

FunctionMatch match_functions(const Profile *old, const Program *program, unsigned threads);
// For a function that has no partner, though those that have one call it. That tells it from its
// twins; and if it was much changed, from how often it is called.
void match_called_function(FunctionMatch *match, uint32_t function, uint64_t calls);
void function_match_deinit(FunctionMatch *match);
