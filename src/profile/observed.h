// Makes a profile from what was seen from outside: branches that were taken, or samples of
// addresses.
#pragma once

#include "profile/profile.h"
#include "program/program.h"

// Either address is 0 if it lies outside the file.
typedef struct {
    uint64_t from, to, count;
} Observation;

typedef VEC(Observation) ObservationList;

typedef struct {
    ObservationList records;  // a sample has only `from`
    bool are_samples;
    bool are_precise;    // a sample is at the instruction that caused it, and not at the next
    double sample_cost;  // the time between samples, in simple instructions; 0 if unknown
    // With branches: code that ran straight through, from one's target to the next.
    ObservationList stretches;
    // With samples: the calls on their stacks, from the return address to a place in the callee.
    // The count is of the samples that were taken in the callee itself, and may be 0.
    ObservationList calls;
    double lost;  // the counts of records that could be given no address
} Observations;

// Sorts the list, and sums what repeats.
void observation_list_sum(ObservationList *list);
void observations_deinit(Observations *observed);

// Fills the functions of `profile`, and adds to `report`. A record that does not fit the code is
// passed over. `threads` as for pool_size.
void profile_from_observations(Observations *observed, const Program *program, unsigned threads,
                               Profile *profile, ProfileMatch *report);
