// Profiles as runs.
#pragma once

#include "profile/profile.h"
#include "program/input.h"
#include "view/page.h"

// Reads a profile and opens its program: `binary`, or if that is NULL the one that it names, or
// else one of the page's binaries. Release `profile` even after an error, and `input` only without
// one.
Error *open_profiled(const Page *page, const char *path, const char *binary, Profile *profile,
                     Input *input);
// The run gets a `parts`-th of the room for code.
Error *add_profile_run(Page *page, const char *path, const Profile *profile, const Program *program,
                       size_t parts);
