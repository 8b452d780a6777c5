// Carries the profile of an older build over to a program.
#pragma once

#include "profile/profile.h"
#include "program/program.h"

// Fills the functions of `fresh`, and adds to `report`. A wrong match costs only speed.
void carry_stale_profile(const Profile *old, const Program *program, unsigned threads,
                         Profile *fresh, ProfileMatch *report);
