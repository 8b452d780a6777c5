// A program's source lines, with their files numbered across units.
#pragma once

#include "dwarf/source_map.h"

typedef struct {
    uint32_t file;  // in SourceLines.files, from 1
    uint32_t line;  // both are 0 where there is none
} FileLine;

// It must not move.
typedef struct {
    DebugFile debug;
    SourceMap map;
    StringVec files;  // that have been met; absolute if the compiler recorded its folder
    Map numbers;      // by path
} SourceLines;

// Debug information that is missing or damaged gives no lines.
void source_lines_open(const ElfFile *elf, SourceLines *lines);
void source_lines_close(SourceLines *lines);

// `row` may be NULL.
FileLine line_of_row(SourceLines *lines, SourceUnit *unit, const LineRow *row);
FileLine line_of_address(SourceLines *lines, uint64_t address);
// Where the function at this address begins, before any code that was inlined there.
FileLine line_of_entry(SourceLines *lines, uint64_t address);
