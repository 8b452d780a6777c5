// What this machine lets this user do, found by trying it. Nothing is changed.
#pragma once

#include "base/vec.h"

typedef struct {
    const char *name;
    const char *commands;  // those that use it
    bool is_available;
    // If it is not:
    const char *without;  // what happens instead
    char *remedy;         // how to allow it; NULL if that cannot be done
} Finding;

typedef VEC(Finding) Findings;

void examine_machine(Findings *findings);
void findings_deinit(Findings *findings);
