#include "elf/symbols.h"

void elf_read_symbols(const ElfFile *elf, const Section *table, Symbols *symbols)
{
    Cursor in = elf_section_bytes(elf, table);
    VEC_RESERVE(symbols, symbols->count + in.size / sizeof(Elf64_Sym));
    while (table && cursor_left(&in) >= sizeof(Elf64_Sym)) {
        Symbol symbol;
        memcpy(&symbol.entry, cursor_take(&in, sizeof(Elf64_Sym)), sizeof(Elf64_Sym));
        symbol.name = elf_string(elf, table->header.sh_link, symbol.entry.st_name);
        VEC_PUSH(symbols, symbol);
    }
}
