// A profile as a table. Functions come busiest first, and what lies within them by address.
#pragma once

#include "profile/profile.h"
#include "text/table.h"

typedef enum {
    VIEW_FUNCTIONS,
    VIEW_BLOCKS,
    VIEW_EDGES,
    VIEW_TARGETS
} ProfileView;

// `pattern` is a glob over names, or an address in a function as 0x...; NULL takes all functions.
Table profile_table(const Profile *profile, ProfileView view, const char *pattern);
