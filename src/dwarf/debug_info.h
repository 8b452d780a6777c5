// Reads the units of .debug_info and .debug_types, versions 2 to 5, one entry (DIE) at a time.
#pragma once

#include "base/map.h"
#include "dwarf/debug_sections.h"

#include <dwarf.h>

enum {
    DEBUG_ADDRESS_BYTES = 8
};

typedef struct {
    uint32_t name, form;
    uint64_t value;        // a number, an offset or an index; for a block, its size
    const uint8_t *bytes;  // as encoded, or NULL for an attribute that was made up
    size_t size;           // of `bytes`; a block's contents are the last of them
} Attribute;

typedef VEC(Attribute) Attributes;

typedef struct {
    uint64_t offset;
    uint32_t tag;  // 0 ends a list of siblings
    bool has_children;
    Attributes attributes;
} Die;

typedef struct {
    uint64_t code;
    uint32_t tag;
    bool has_children;
    size_t first, count;  // of `Abbreviations.attributes`
    uint32_t fixed_size;  // of its attributes in 32-bit DWARF 3 or later; NONE if that varies
} Abbreviation;

typedef struct {
    uint32_t name, form;
    uint64_t value;  // of DW_FORM_implicit_const
} AttributeSpec;

// The tables that have been read so far. Units may share one.
typedef struct {
    VEC(Abbreviation) entries;
    VEC(AttributeSpec) attributes;
    Map tables;  // from an offset to the index of the first entry, and their count above it
    size_t bytes_read;
} Abbreviations;

typedef struct {
    const DebugSections *sections;
    const Abbreviations *abbreviations;
    size_t first_abbreviation, abbreviation_count;
    uint64_t offset, end;
    Cursor dies;  // its addresses are offsets in the section
    uint16_t version;
    uint8_t type, offset_size;
    uint64_t signature;    // of a type unit, or what ties a skeleton to its split unit
    uint64_t type_offset;  // of a type unit
    // From the root entry.
    bool is_skeleton;  // its entries are in another file (-gsplit-dwarf)
    uint64_t base_address, addr_base, rnglists_base, loclists_base;
} Unit;

// False if the unit is damaged.
bool unit_read_any(const DebugSections *sections, DebugKind kind, Cursor *in,
                   Abbreviations *abbreviations, Unit *unit);
// False for a skeleton or a split unit too.
bool unit_read(const DebugSections *sections, DebugKind kind, Cursor *in,
               Abbreviations *abbreviations, Unit *unit);
void abbreviations_deinit(Abbreviations *abbreviations);

// Reuses the memory of `die`.
bool die_read(const Unit *unit, Cursor *in, Die *die);
// The same, but an entry is left without attributes unless it describes a function's code.
bool die_read_if_function(const Unit *unit, Cursor *in, Die *die);
// Reads a value of the attribute's form.
bool attribute_read(const Unit *unit, Cursor *in, Attribute *attribute);
// NULL if it has none.
Attribute *die_find(const Die *die, uint32_t name);

bool form_is_address(uint32_t form);
bool form_is_block(uint32_t form);
bool form_is_unit_reference(uint32_t form);

// An entry of .debug_addr; 0 if there is none.
uint64_t unit_indexed_address(const Unit *unit, uint64_t index);
// For an attribute whose form is an address.
uint64_t attribute_address(const Unit *unit, const Attribute *attribute);
Cursor attribute_block(const Attribute *attribute);

// Of an offset in .debug_info.
static inline uint8_t unit_reference_size(const Unit *unit)
{
    return unit->version == 2 ? DEBUG_ADDRESS_BYTES : unit->offset_size;
}
