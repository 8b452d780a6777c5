// The units of one file of DWARF, and the strings, references and ranges that their entries hold.
#pragma once

#include "dwarf/debug_lists.h"
#include "dwarf/spans.h"

typedef struct DwarfFile DwarfFile;
typedef struct UnitLines UnitLines;
typedef struct UnitScopes UnitScopes;
typedef struct SplitUnit SplitUnit;

#define NO_LINE_TABLE UINT64_MAX

typedef struct SourceUnit {
    uint64_t offset;
    Unit unit;
    DwarfFile *file;
    const char *name, *folder, *split_name;  // or NULL
    uint64_t line_table, string_base;
    uint64_t ranges_base;  // of a skeleton before DWARF 5: where its split unit's lists begin
    uint32_t language;     // DW_LANG_*, or 0
    bool is_compile_unit;
    struct SourceUnit *skeleton;  // of a split unit
    // Read when first needed.
    UnitLines *lines;
    UnitScopes *scopes;
    SplitUnit *split;
} SourceUnit;

// It must not move once its units are read.
struct DwarfFile {
    DebugSections sections;
    Cursor strings, line_strings, string_offsets;
    Cursor split_index;  // of a package (.dwp)
    VEC(uint8_t *) owned;
    Abbreviations abbreviations;
    VEC(SourceUnit) units;  // by offset
    bool has_damaged_unit;
    // Entries could all share one long list, and units one table. These bound the work.
    uint64_t list_bytes_read, line_bytes_read;
    DwarfFile *shared;  // what dwz moved out, or NULL
    const Spans *code;  // of the program
};

// Reads the sections whose names end in `suffix`. False if one is damaged. Release `file` even
// then.
bool dwarf_file_load(const ElfFile *elf, const char *suffix, DwarfFile *file);
// Passes over those that are damaged.
void dwarf_file_read_units(DwarfFile *file);
// Not what its units have read when first needed.
void dwarf_file_deinit(DwarfFile *file);

// NULL if the attribute is, or if its string is missing.
const char *attribute_string(const SourceUnit *unit, const Attribute *attribute);
// The unit that a reference leads to, and the offset of the entry in its section; or NULL.
SourceUnit *attribute_target(SourceUnit *unit, const Attribute *attribute, uint64_t *offset);
bool die_read_at(const SourceUnit *unit, uint64_t offset, Die *die);
// The reference to the entry that this one completes, or NULL.
const Attribute *die_origin(const Die *die);
// 0 if it has no such attribute.
uint64_t die_number(const Die *die, uint32_t name);

// Adds the entry's ranges of code. A linker leaves the entries of the functions that it discards,
// with addresses such as 0 or -1, so ranges that begin outside the code are left out.
void die_add_spans(const SourceUnit *unit, const Die *die, uint32_t value, Spans *spans);
