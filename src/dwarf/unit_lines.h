// One unit's table of lines and file names.
#pragma once

#include "dwarf/debug_line.h"
#include "dwarf/dwarf_file.h"

typedef struct {
    const char *name;  // NULL if the number is not in use
    uint64_t folder;
    char *path;  // made when first needed
} LineFile;

typedef VEC(LineFile) LineFiles;

struct UnitLines {
    VEC(LineSequence) sequences;  // those of code that was linked in
    Spans by_address;             // to a sequence
    LineFiles files, folders;
    LineTable table;  // its program is what has not been run yet
    bool has_rows, is_damaged;
};

// Both read it when first needed. The first reads no rows.
UnitLines *unit_files(SourceUnit *unit);
UnitLines *unit_lines(SourceUnit *unit);
void unit_lines_destroy(UnitLines *lines);

// These two take NULL for no unit.
// The last row at or before the address in the sequence that holds it, or NULL.
const LineRow *unit_row_at(SourceUnit *unit, uint64_t address);
// A view of the rows in a range, of the sequence that holds its start.
LineRows unit_rows_within(SourceUnit *unit, uint64_t start, uint64_t end);
// NULL if the unit has no file of that number.
const char *unit_file_path(SourceUnit *unit, uint64_t number);

// `name` as seen from `folder`, which may be NULL. The caller frees it.
char *source_path_join(const char *folder, const char *name);
