// From a program's addresses to its source. Opening reads the first entry of each unit, which says
// what code it covers, so .debug_aranges is not needed. The rest of a unit is read when an address
// first falls in it; so even a look-up changes the map, and only one thread at a time may use it.
#pragma once

#include "dwarf/split_dwarf.h"
#include "dwarf/unit_lines.h"
#include "dwarf/unit_scopes.h"

// It must not move.
typedef struct {
    Spans code;
    DwarfFile dwarf, shared;
    DebugFile shared_file;
    const char *missing_shared;  // the name of dwz's file, if that is needed and was not found
    SplitPackage package;
    Spans units;  // see source_span_unit
} SourceMap;

typedef struct {
    SourceUnit *unit;    // NULL if none covers the address
    const LineRow *row;  // NULL if it has no line
    const UnitScopes *scopes;
    const Scope *scope;  // the innermost, or NULL
    uint64_t since;      // with a scope, the lowest address from which all this holds
} SourcePoint;

bool has_dwarf(const ElfFile *elf);

// `holder` is the program or its debug file, and both are borrowed. False if the debug information
// is damaged. Release `map` even then.
bool source_map_open(const ElfFile *program, const ElfFile *holder, const DebugSearch *search,
                     SourceMap *map);
void source_map_close(SourceMap *map);

SourceUnit *source_span_unit(const SourceMap *map, const Span *span);
// NULL if none covers the address.
SourceUnit *source_unit_at(const SourceMap *map, uint64_t address);
SourcePoint source_point_at(SourceMap *map, uint64_t address);
