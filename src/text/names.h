// How functions are named for people.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    MANGLING_NONE,
    MANGLING_CXX,
    MANGLING_RUST,
    MANGLING_FORTRAN,  // of a module's procedure
} Mangling;

#define FORTRAN_MAIN "MAIN__"

Mangling mangling_of(const char *symbol);
// Whether it looks like that of a procedure outside a module. One of C's may too.
bool may_be_fortran(const char *symbol);

// The caller frees these three.

// The demangled symbol, or fn_<hex address> if `symbol` is NULL.
char *display_name(const char *symbol, uint64_t address);
// The same without the result type, the parameters, and any suffix of a clone or a version.
char *bare_name(const char *symbol);
// The symbol for a part that hone made of a function, as `f__fdpr_1` is for the part "1".
char *part_symbol(const char *symbol, const char *part);

// If the symbol names a piece that was split off a function, as `f.cold` does: the length of that
// function's symbol. Else 0.
size_t split_symbol_stem(const char *symbol);
// Whether that piece is the original of a function that hone has copied.
bool is_old_body_symbol(const char *symbol);
// Whether it is a part of the copy.
bool is_copy_part_symbol(const char *symbol);
// Whether it names a stub for a function, or what hone left of one beside its copy.
bool is_stand_in_name(const char *name);
// Whether it names the `f.part.N` that the head of f calls. It may be NULL.
bool is_later_part_symbol(const char *symbol);
