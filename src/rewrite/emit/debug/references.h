// Entries change size when they are translated, so whatever refers to one is filled in afterwards.
#pragma once

#include "dwarf/debug_info.h"

typedef struct {
    uint64_t target;  // an old offset
    Buffer *out;
    size_t at;
    uint8_t size;
    bool is_leb;
    bool is_callee;
    // The expression that holds it, from `at`, or 0 and 0.
    uint32_t bytes_before, bytes_after;
} DieReference;

// Entries from `offset` on have moved by `distance`.
typedef struct {
    uint64_t offset, distance;
} DieShift;

typedef VEC(DieReference) DieReferenceList;

typedef struct {
    VEC(DieShift) shifts;
    DieReferenceList from_unit, from_section;
    Map callees;  // from an old offset to the new one of the entry that call sites name instead
} DieReferences;

// Entries come in the order of their old offsets.
void note_die_moved(DieReferences *references, uint64_t from, uint64_t to);
// For the expression that was last written to `out`.
void note_expression(DieReferences *references, const Unit *unit, Cursor expression, Buffer *out);
// Fills in the references of the list, as offsets from `base`, and empties it.
void resolve_references(const DieReferences *references, DieReferenceList *list, uint64_t base);
void die_references_deinit(DieReferences *references);
