// A function's exception table, in the format that GCC defined and C++, Rust, Ada and C cleanups
// share. Call sites map ranges of code to a landing pad and a chain of actions. An action names a
// type by its number, and the landing pad's code compares against that number, so a rewritten table
// keeps the actions and types exactly as they are and changes only the call sites.
#pragma once

#include "cfi/eh_frame.h"

typedef struct {
    uint64_t start, end;
    uint64_t pad;     // 0 if the exception passes through
    uint32_t action;  // 1 more than an offset in `actions`, or 0 for a cleanup alone
} CallSite;

typedef struct {
    VEC(CallSite) sites;    // by address
    Cursor actions;         // as far as the sites reach
    U64Vec types;           // types[0] is number 1; 0 catches everything
    Cursor specifications;  // the lists that follow the types
    bool has_types, types_are_indirect;
} Lsda;

// False if the table is damaged or of another format. Release `lsda` either way.
bool lsda_read(const ElfFile *elf, const Fde *fde, Lsda *lsda);
void lsda_deinit(Lsda *lsda);

// Appends a table for `sites`, whose addresses are offsets from the start of the code, with the
// actions and types of `lsda`. Returns the offset in `out` where the types end. The field of
// types[i] is the 4 bytes at that offset - 4 * (i + 1), left zero for the caller to make relative.
size_t lsda_write(const Lsda *lsda, const CallSite *sites, size_t count, Buffer *out);

// Whether two actions, each in its own table, mean the same.
bool lsda_same_action(const Lsda *a, uint32_t action_a, const Lsda *b, uint32_t action_b);
