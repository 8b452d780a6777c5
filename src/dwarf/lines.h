// The source line of each address, from a file's DWARF or its separate debug file's.
#pragma once

#include "elf/elf.h"

// Holds until the next row's address. Of several rows at one address, the last describes the
// instruction, and the others are statements that needed no code.
typedef struct {
    uint64_t address;
    uint32_t file;  // in SourceLines.files
    uint32_t line;  // 0 where there is none
    uint32_t order;
    bool is_statement;
} SourceRow;

typedef struct {
    VEC(SourceRow) rows;  // by address
    StringVec files;      // without repeats; absolute if the compiler recorded its folder
} SourceLines;

// Debug information that is missing or damaged gives no rows.
SourceLines source_lines_read(const ElfFile *elf);
void source_lines_deinit(SourceLines *lines);

// NULL if the address has no line.
const SourceRow *source_line_at(const SourceLines *lines, uint64_t address);
// Where the function at this address begins, before any code that was inlined there; or NULL.
const SourceRow *source_line_of_entry(const SourceLines *lines, uint64_t address);
