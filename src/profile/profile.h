// Execution counts by address. They name no structure of the analysis that placed the counters,
// so a profile outlives changes to that analysis.
#pragma once

#include "base/error.h"
#include "base/hash.h"
#include "base/vec.h"

typedef struct {
    uint64_t address;
    uint64_t count;
    uint32_t size;  // in bytes
    uint32_t hash;  // see block_hash.h
} BlockCount;

// From a block's first address to another's, or to an address outside the function. `from` is 0
// for the targets of a table that several jumps share.
typedef struct {
    uint64_t from, to;
    uint64_t count;
} EdgeCount;

// One of the common targets of the indirect call or jump at `site`.
typedef struct {
    uint64_t site;
    uint64_t target;  // 0 stands for all others, and for those in other files
    uint64_t count;
} TargetCount;

typedef struct {
    uint64_t address;
    char *symbol;  // as in the file, or NULL
    uint64_t calls;
    VEC(BlockCount) blocks;    // by address
    VEC(EdgeCount) edges;      // by source, then target; only those that ran
    VEC(TargetCount) targets;  // by site, then target
} FunctionCounts;

typedef struct {
    Hash binary_hash;
    char *binary_path;  // where the original was when it was instrumented
    bool exact;
    bool sampled;  // in part at least, so a count of zero does not prove that code never ran
    VEC(FunctionCounts) functions;  // by address; only those that ran
} Profile;

// How well counts that were not made on this very file fit it. All zero if there were none such.
typedef struct {
    uint64_t functions;         // that ran, by the profile
    uint64_t by_name, by_code;  // those of them that were found in the file
    uint64_t guessed;           // others, which now are called from code that ran
    double weight, matched_weight;
    uint64_t samples;   // that recordings hold of this file
    char warning[512];  // the first about a recording, or empty
} ProfileMatch;

// Reads either kind, even while programs count into it. Release `profile` even after an error.
Error *profile_read(const char *path, Profile *profile);
// Writes a merged profile.
Error *profile_write(const char *path, const Profile *profile);
// Zeroes the counts of a live profile in place, which is safe under a running program.
Error *profile_reset(const char *path);

// Multiplies the counts by `weight`, which is positive. What ran keeps a count of at least 1.
void profile_scale(Profile *profile, double weight);
// Adds the counts of `other`, which is for the same binary.
void profile_add(Profile *profile, const Profile *other);
void profile_deinit(Profile *profile);

// Sorts the function's blocks, edges and targets, and sums those that repeat.
void function_counts_normalize(FunctionCounts *function);
// The bytes of code that it executed.
double function_counts_work(const FunctionCounts *function);
void function_counts_deinit(FunctionCounts *function);

// Counts stop at the largest number, and never wrap.
static inline uint64_t count_add(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

uint64_t count_scale(uint64_t count, double factor);

// These return NULL or 0 if there is none.
const FunctionCounts *profile_function(const Profile *profile, uint64_t address);
const BlockCount *counts_block_at(const FunctionCounts *function, uint64_t address);
uint64_t counts_at(const FunctionCounts *function, uint64_t address);
uint64_t counts_edge(const FunctionCounts *function, uint64_t from, uint64_t to);
