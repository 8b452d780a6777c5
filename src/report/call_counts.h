// How often the routines of a recording were called, by the profiles of instrumented runs.
#pragma once

#include "profile/profile.h"
#include "program/program.h"
#include "report/places/places.h"

typedef struct {
    uint32_t caller, callee;  // routines
    uint32_t
        source_caller;  // the one whose source makes the call, which may be inlined into `caller`
    uint64_t count;
    bool is_estimate;  // the call is indirect, and the targets of those are sampled
} CountedCall;

// A zeroed one is empty.
typedef struct {
    Map entries;  // by routine
    VEC(CountedCall) calls;
} RoutineCounts;

// `profile` is of `program`, which is the module or the original that it was rewritten from.
// Routines that ran but have no samples are added to `places`.
void counts_add_entries(RoutineCounts *counts, Places *places, uint32_t module,
                        const Profile *profile);
void counts_add_calls(RoutineCounts *counts, Places *places, uint32_t module,
                      const Profile *profile, const Program *program);
void routine_counts_deinit(RoutineCounts *counts);

// NO_NUMBER if no profile counts the routine.
uint64_t routine_entries(const RoutineCounts *counts, uint32_t routine);
