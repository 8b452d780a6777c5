// Places warm functions near those that call them most. The others that ran follow in the order of
// their first use, so that starting up reads few pages. Those that never ran come last.
#pragma once

#include "rewrite/passes/passes.h"

typedef struct {
    uint64_t callee;  // its old address
    uint64_t count;
    uint32_t offset;  // roughly, in the caller's hot code
    bool is_direct;   // it takes no entry jump
} OutgoingCall;

// What the passes over the whole file need to know of one copy.
typedef struct {
    uint64_t address;
    uint64_t entries;
    uint64_t remaining;  // the entries that are left, now that some calls are inlined
    uint32_t size;       // of its hot code
    uint64_t old_taken, taken, look_ups;  // branches before and after; jumps to stored labels
    double work;                          // bytes executed
    uint32_t ran_bytes, branches, always_taken;  // of the original, among what ran
    bool has_run, is_warm, takes_pointers;
    VEC(OutgoingCall) calls;
    AbsorbedCalls absorbed;
} CallerProfile;

// Needs the copy's final order and fragments. Leaves what only its image shows to the caller.
void summarize_calls(const Copy *copy, const Heat *heat, CallerProfile *summary);
// Its index, or `count`. `functions` are by address.
size_t find_caller_profile(const CallerProfile *functions, size_t count, uint64_t address);
// Sets `remaining`. `functions` are by address.
void count_remaining_calls(CallerProfile *functions, size_t count);
// The part of something counted in the function that still happens in its own copy.
uint64_t remaining_part(const CallerProfile *function, uint64_t count);
// Needs the remaining calls. Writes a permutation of their indexes.
void order_functions(const CallerProfile *functions, size_t count, uint32_t *order);
