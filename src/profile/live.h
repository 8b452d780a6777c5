// Making the profile that an instrumented file counts into.
#pragma once

#include "profile/plan.h"

// What became of the counts that were at its path.
typedef enum {
    EARLIER_NONE,
    EARLIER_KEPT,       // they fit the new file, and later ones add to them
    EARLIER_SET_ASIDE,  // as PATH.old: they are of another build, or of other options
} EarlierCounts;

// If `path` already is this very profile it stays as it is, even under a running program. That of
// another program is refused.
Error *profile_create(const char *path, const ProfileHeader *header, const Buffer *plan,
                      EarlierCounts *earlier);
