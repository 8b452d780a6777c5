// With -gsplit-dwarf a program keeps only its lines and a skeleton of each unit. The entries are in
// a .dwo file for each unit, or in one package, PROGRAM.dwp.
#pragma once

#include "dwarf/dwarf_file.h"
#include "elf/debug_file.h"

typedef struct {
    const char *program, *holder;  // the paths of the program and of the file with the skeletons
    bool is_tried;
    DebugFile file;
    DwarfFile dwarf;
} SplitPackage;

struct SplitUnit {
    DebugFile file;  // unless it is from the package
    DwarfFile dwarf;
    SourceUnit *unit;  // NULL if it was not found
};

// The unit that holds the entries of this one: itself, unless it is a skeleton whose split unit
// can be found.
SourceUnit *unit_with_entries(SplitPackage *package, SourceUnit *unit);
void split_unit_destroy(SplitUnit *split);
void split_package_deinit(SplitPackage *package);
