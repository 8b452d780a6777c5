// The relocations that are applied at load time, in RELA and RELR form.
#pragma once

#include "elf/elf.h"

typedef struct {
    uint64_t place;
    int64_t addend;
    RelocationKind kind;
    uint32_t symbol;         // in the dynamic symbol table
    uint64_t addend_offset;  // where in the file the addend is
} Relocation;

typedef VEC(Relocation) Relocations;

// Sorted by place.
Error *elf_read_relocations(const ElfFile *elf, Relocations *relocations);
// The same, less most relative ones. That is enough to tell what the slots of the GOT are bound to.
Error *elf_read_bindings(const ElfFile *elf, Relocations *relocations);
// NULL if there is none.
const Relocation *relocation_at(const Relocations *relocations, uint64_t place);
// Whether any relocation applies within [start, end).
bool relocation_within(const Relocations *relocations, uint64_t start, uint64_t end);
