// What static analysis finds in a whole file, as plain rows.
#pragma once

#include "inspect/code_counts.h"
#include "program/skip.h"

typedef struct {
    uint64_t address;
    uint64_t original_address;  // which profiles go by; differs if hone has copied it
    uint64_t size;              // with its cold parts
    char *name;                 // demangled, or fn_<hex address>
    uint32_t blocks;
    SkipReason skip;
} FunctionRow;

typedef VEC(FunctionRow) FunctionRows;

// Every function that the optimizer sees, by address. One that it has copied is shown as its copy.
Error *inspect_functions(const HoneModule *module, FunctionRows *rows);
void function_rows_deinit(FunctionRows *rows);

// An error if a profile cannot speak of the module's blocks.
Error *check_countable(const HoneModule *module);

typedef struct {
    const HoneFunction *function;
    const HoneSource *source;  // or NULL
    uint64_t address;          // of its first entry
    uint64_t size;             // with its sub-loops, as is `blocks`
    uint32_t blocks, depth, entries, exits;
    bool is_innermost;
    LoopCounts counts;
} LoopRow;

typedef VEC(LoopRow) LoopRows;

typedef struct {
    LoopRows rows;        // by function, and then parents first
    size_t not_analysed;  // functions
} LoopListing;

// Of one function, or of all if that is NULL. `profile` may be NULL.
LoopListing inspect_loops(const HoneModule *module, const HoneFunction *only,
                          const Profile *profile);
