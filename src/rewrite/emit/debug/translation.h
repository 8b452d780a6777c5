// Translates DWARF to the output's addresses. Every unit is written again, entry by entry.
//
// One entry describes a function's copy and its old body together, so that a debugger knows where
// it is in either. But gdb sets one breakpoint for a line in each scope, at the lowest address, so
// only the copy's lines are marked as statements. An old body that is expected to run needs
// breakpoints too: it keeps its statements, and gets a second entry with scopes of its own. So
// does each inlined body.
#pragma once

#include "dwarf/debug_lists.h"
#include "rewrite/emit/debug/abbreviations.h"
#include "rewrite/emit/debug/address_map.h"
#include "rewrite/emit/debug/references.h"

typedef struct {
    DebugSections old;
    Buffer new[DEBUG_SECTION_COUNT];
    AddressMap map;
    Map line_tables;  // from old offsets to new ones
    Map name_counts;  // of functions, by a hash of the symbol
    DieReferences references;
    // Damaged input can ask for the same work over and over, so there is a limit.
    uint64_t work_left;
    bool failed;
    // Scratch.
    ListEntries entries;
    MappedRanges mapped;
} Translation;

// A function that call sites name by a declaration of its symbol.
typedef struct {
    uint64_t offset;  // of its old entry
    const char *symbol;
} Callee;

typedef struct {
    Translation *all;
    Unit unit;
    Buffer *out;
    size_t start;  // of the unit in `out`
    AbbreviationWriter abbreviations;
    size_t list_starts[LIST_KIND_COUNT];  // of its contributions, or 0
    Map location_lists;                   // from old offsets to new ones
    VEC(Callee) callees;
    bool has_call_sites;
    uint32_t instance;  // that the entries describe, or NONE for all
    Die die;
} UnitTranslation;

// Returns whether to go on.
static inline bool spend(Translation *all, uint64_t work)
{
    all->failed |= work > all->work_left;
    all->work_left -= MIN(work, all->work_left);
    return !all->failed;
}

// The steps, in order. Each sets `failed` if its input is damaged.
void translate_lines(Translation *all);
void translate_macros(Translation *all);
void translate_units(Translation *all);

// The rest works on the entry in `die`.

// Leaves in `mapped` what stands for the entry's code in stretches of these kinds. False if the
// entry describes no code.
bool map_die(UnitTranslation *unit, unsigned kinds);
// Replaces the addresses that the entry's code has, or its one address.
void translate_addresses(UnitTranslation *unit, unsigned kinds);
// The same for a unit's first entry, and lists its code in .debug_aranges.
void translate_root_addresses(UnitTranslation *unit);
// Each returns the new list's offset.
uint64_t translate_location_list(UnitTranslation *unit, const Attribute *attribute);
uint64_t write_range_list(UnitTranslation *unit, const MappedRanges *ranges);
void finish_lists(UnitTranslation *unit);
// Translates the other attributes, and appends the entry. Returns where its reference to its
// sibling is, for the caller to fill in, or 0.
size_t write_die(UnitTranslation *unit);

void die_set(Die *die, uint32_t name, uint32_t form, uint64_t value);
void die_remove(Die *die, uint32_t name);
uint32_t section_offset_form(const Unit *unit);
