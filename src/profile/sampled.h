// A profile from samples of addresses, and from their call stacks if there are any.
#pragma once

#include "profile/observed.h"

enum {
    // The counts are as if a sample were taken once in the time of this many simple instructions.
    COST_PER_SAMPLE = 100000
};

// The observations are sorted. Returns how many samples do not fit the code.
double profile_from_samples(const Observations *observed, const Program *program, unsigned threads,
                            Profile *profile, ProfileMatch *report);
