// A profile from samples of addresses, and from their call stacks if there are any.
#pragma once

#include "profile/observed.h"

// The observations are sorted. Returns how many samples do not fit the code.
double profile_from_samples(const Observations *observed, const Program *program, unsigned threads,
                            Profile *profile, ProfileMatch *report);
