// Which function each address of a unit belongs to, and what that was inlined into.
#pragma once

#include "dwarf/dwarf_file.h"

// A function's code, or one inlined copy of it.
typedef struct {
    uint64_t entry;    // the offset of its DIE
    uint64_t address;  // of some of its code, if it was not inlined
    uint32_t parent;   // what it was inlined into, or NONE
    uint32_t depth;    // 0 if it was not
    uint32_t call_file, call_line, call_column;
} Scope;

struct UnitScopes {
    SourceUnit *unit;  // that holds the entries
    VEC(Scope) scopes;
    Spans by_address;  // to the innermost
};

// All may be missing.
typedef struct {
    const char *name, *linkage_name;
    const char *file;  // where it is defined
    uint32_t line, column;
} Declaration;

// Reads them when first needed, as far as the entries are whole.
UnitScopes *unit_scopes(SourceUnit *unit);
void unit_scopes_destroy(UnitScopes *scopes);

// Without `with_place`, only the names.
Declaration scope_declaration(const UnitScopes *scopes, const Scope *scope, bool with_place);

static inline const Scope *scope_parent(const UnitScopes *scopes, const Scope *scope)
{
    return scope->parent == NONE ? NULL : &scopes->scopes.items[scope->parent];
}
