// Which functions a user's patterns choose. The caller offers every function under a number of its
// own, and each pattern keeps those that fit it most closely.
#pragma once

#include "base/map.h"
#include "text/name_parts.h"

// From the loosest to the closest.
typedef enum {
    FIT_NONE,
    FIT_ADDRESS,
    FIT_SYMBOL_GLOB,
    FIT_GLOB,
    FIT_SHORTENED,  // as in a table
    FIT_UNSCOPED,   // also without some of its namespaces, classes, crate or module
    FIT_PLAIN,      // also without template arguments, result type, tags, suffix or Fortran's case
    FIT_UNCALLED,   // without its parameters and what follows them
    FIT_WHOLE,      // a symbol or a name
} Fit;

typedef struct {
    const char *text;
    bool is_address, is_entry;  // 0x... is the first, and fn_... is both
    uint64_t address;
    char *word;        // that the symbol of any function it fits must hold; NULL if none is known
    Fit fit;           // the closest so far; a caller may raise it beforehand
    U64Vec functions;  // after matcher_finish, in order
} Pattern;

typedef struct {
    size_t function;
    const char *symbol;  // NULL if unknown
    const char *name;    // as people see it; NULL to match only the symbol
    bool is_fortran;     // where the symbol does not show it
} Candidate;

typedef struct {
    uint32_t pattern;
    uint32_t next;  // with the same key, from 1
} PatternLink;

typedef struct {
    VEC(Pattern) patterns;  // in the order given
    Map links_by_key;       // from 1
    VEC(PatternLink) links;
    bool has_globs, has_ellipses;
    VEC(Candidate) kept;  // for the globs, with copies of the names
    NameParts parts;
} Matcher;

// The texts must outlive it.
Matcher matcher_of(char *const *patterns, size_t count);
Matcher matcher_of_one(const char *pattern);
void matcher_deinit(Matcher *matcher);

// False if a function with this symbol need not be offered, which saves demangling it.
bool matcher_may_fit(const Matcher *matcher, const char *symbol);
// A function may be offered under several names. The symbol must last until matcher_finish.
void matcher_offer(Matcher *matcher, Candidate candidate);
// The same under the symbol's display_name.
void matcher_offer_symbol(Matcher *matcher, size_t function, const char *symbol, uint64_t address);
// For a pattern that is an address: a function that holds it, and where that is entered.
void pattern_offer_holder(Pattern *pattern, size_t function, uint64_t entry);

void matcher_finish(Matcher *matcher);
// Finishes, and gives a flag for each of `count` functions: whether any pattern chose it. The
// caller frees it.
bool *matcher_choose(Matcher *matcher, size_t count);

bool may_be_glob(const char *pattern);
// Hex digits, with or without "0x" before them.
bool parse_hex(const char *text, uint64_t *value);
