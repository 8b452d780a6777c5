// The structure of a demangled name of C++, Rust or Fortran. Any other text may be given too.
#pragma once

#include "base/vec.h"

// Offsets into `int ns::Box<int>::get<char>(char) const [clone .isra.0]`. A part that is missing
// begins where the next one does.
typedef struct {
    size_t start;       // ns
    U32Vec scopes;      // Box, get
    size_t arguments;   // <char>
    size_t parameters;  // (char) const
    size_t suffix;      // of a clone or a version
    size_t end;
} NameParts;

// `parts` is zeroed, or was used before. Free its `scopes`.
void split_name(const char *name, NameParts *parts);

// The caller frees these.

// Without any [abi:cxx11].
char *name_without_tags(const char *name);
// Without those of its scopes either. Its parameters keep theirs.
char *name_without_arguments(const char *name, const NameParts *parts);
// For a table. A long name loses its template arguments and result type, then if need be its
// parameters; others stay as they are.
char *short_name(const char *name);
