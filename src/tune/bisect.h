// Finding the function whose copy makes a command misbehave.
#pragma once

#include "tune/folder/manifest.h"

typedef struct {
    char *const *argv;  // succeeds with the originals
    bool mirror;
    // A tuned folder, which is rebuilt as it was tuned, less the functions that `optimize` skips.
    // If NULL, `optimize` names the file and says how to rewrite it.
    const char *folder;
    OptimizeOptions optimize;
} BisectOptions;

typedef struct {
    char *file;
    char *name;
    uint64_t address;
    char *fault;  // what the command does with it, such as "exited with status 1"
} Culprit;

typedef struct {
    VEC(Culprit) culprits;
    bool cured;  // the command was seen to behave with all but these copied
    unsigned trials;
} Bisection;

// It is an error if the command does not misbehave. Release `result` even after an error.
Error *bisect(const BisectOptions *options, const Progress *progress, Bisection *result);
void bisection_deinit(Bisection *result);
