// Loads profiles of every kind, and adds them up.
#pragma once

#include "profile/profile.h"
#include "program/program.h"

typedef struct {
    const StringVec *paths;
    const double *weights;    // one for each path, or NULL
    bool match_stale;         // accept those of other builds
    const StringVec *copies;  // where optimized files that were recorded may be, or NULL
    unsigned threads;         // as for pool_size
} ProfileSources;

// Release `profile` even after an error from any of these.

// Without a program, all must be hone's own, and of one binary.
Error *load_profiles(const ProfileSources *sources, const Program *program, Profile *profile,
                     ProfileMatch *match);
// The same for the program in the file `binary`, which may be NULL.
Error *load_profiles_for(const ProfileSources *sources, const char *binary, Profile *profile,
                         ProfileMatch *match);
