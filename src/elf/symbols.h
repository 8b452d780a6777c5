#pragma once

#include "elf/elf.h"

typedef struct {
    Elf64_Sym entry;
    const char *name;
} Symbol;

typedef VEC(Symbol) Symbols;

// Appends every entry of a symbol table, the null one included. `table` may be NULL.
void elf_read_symbols(const ElfFile *elf, const Section *table, Symbols *symbols);

static inline bool symbol_is_defined(const Symbol *symbol)
{
    return symbol->entry.st_shndx != SHN_UNDEF && symbol->entry.st_shndx < SHN_LORESERVE &&
           ELF64_ST_TYPE(symbol->entry.st_info) != STT_TLS;
}

// Without reading the name, which is far away in memory.
static inline bool symbol_has_name(const Symbol *symbol)
{
    return symbol->entry.st_name != 0;
}

static inline bool symbol_is_function(const Symbol *symbol)
{
    unsigned type = ELF64_ST_TYPE(symbol->entry.st_info);
    return symbol_is_defined(symbol) && (type == STT_FUNC || type == STT_GNU_IFUNC);
}
