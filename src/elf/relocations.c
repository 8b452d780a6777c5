#include "elf/relocations.h"

#include "base/sort.h"

#ifndef DT_RELR
#define DT_RELRSZ 35
#define DT_RELR 36
#endif

static Error *too_many(const ElfFile *elf)
{
    return bad_input(elf, "has more than the limit of %d relocations", MAX_RELOCATIONS);
}

static Error *read_rela(const ElfFile *elf, Cursor in, Relocations *relocations)
{
    if (in.size / sizeof(Elf64_Rela) > MAX_RELOCATIONS)
        return too_many(elf);
    VEC_RESERVE(relocations, relocations->count + cursor_left(&in) / sizeof(Elf64_Rela));
    while (cursor_left(&in) >= sizeof(Elf64_Rela)) {
        Relocation relocation = {.place = cursor_uint(&in, 8)};
        relocation.kind = relocation_kind((uint32_t)cursor_uint(&in, 4));
        relocation.symbol = (uint32_t)cursor_uint(&in, 4);
        relocation.addend_offset = (uint64_t)(in.data + in.at - elf->data);
        relocation.addend = cursor_int(&in, 8);
        if (relocation.kind != RELOCATION_NONE)
            VEC_PUSH(relocations, relocation);
    }
    return NULL;
}

static void add_packed(const ElfFile *elf, uint64_t place, Relocations *relocations)
{
    Cursor word = elf_bytes_at(elf, place);
    int64_t addend = cursor_int(&word, 8);
    if (!word.failed)
        VEC_PUSH(relocations, {place, addend, RELOCATION_RELATIVE, 0, word.data - elf->data});
}

// An even word is a place; an odd one is a bitmap of the 63 words that follow.
static void read_relr(const ElfFile *elf, Cursor in, Relocations *relocations)
{
    uint64_t next = 0;
    while (cursor_left(&in) >= 8) {
        uint64_t word = cursor_uint(&in, 8);
        if (!(word & 1)) {
            add_packed(elf, word, relocations);
            next = word + 8;
            continue;
        }
        for (unsigned bit = 1; bit < 64; bit++, next += 8)
            if (word >> bit & 1)
                add_packed(elf, next, relocations);
    }
}

// A word of RELR stands for up to 63 relocations, but each needs a word of the file to itself.
static Error *check_packed_count(const ElfFile *elf, Cursor in)
{
    uint64_t count = 0;
    while (cursor_left(&in) >= 8) {
        uint64_t word = cursor_uint(&in, 8);
        count += word & 1 ? __builtin_popcountll(word) - 1 : 1;
    }
    if (count > MAX_RELOCATIONS)
        return too_many(elf);
    return count > elf->size / 8 ? bad_input(elf, "is damaged: its relocations repeat") : NULL;
}

static Error *find_table(const ElfFile *elf, int64_t address_tag, int64_t size_tag, Cursor *table)
{
    const Elf64_Dyn *address = elf_dynamic(elf, address_tag);
    const Elf64_Dyn *size = elf_dynamic(elf, size_tag);
    *table = (Cursor){0};
    if (!address || !size)
        return NULL;
    Cursor in = elf_bytes_at(elf, address->d_un.d_ptr);
    *table = cursor_slice(&in, size->d_un.d_val);
    return in.failed ? bad_input(elf, "is damaged: its relocations lie outside the file") : NULL;
}

static Error *read_tables(const ElfFile *elf, bool with_relative, Relocations *relocations)
{
    Cursor table;
    TRY(find_table(elf, DT_RELA, DT_RELASZ, &table));
    const Elf64_Dyn *leading_relative = elf_dynamic(elf, DT_RELACOUNT);
    if (leading_relative && !with_relative)
        cursor_take(&table, leading_relative->d_un.d_val * sizeof(Elf64_Rela));
    TRY(read_rela(elf, table, relocations));
    TRY(find_table(elf, DT_JMPREL, DT_PLTRELSZ, &table));
    TRY(read_rela(elf, table, relocations));
    TRY(find_table(elf, DT_RELR, DT_RELRSZ, &table));
    TRY(check_packed_count(elf, table));
    if (with_relative)
        read_relr(elf, table, relocations);
    // A static program applies its own, and has no dynamic section to list them.
    const Section *own = elf_section_of_type(elf, SHT_RELA);
    if (elf->dynamic.count == 0 && own && section_is_loaded(own))
        TRY(read_rela(elf, elf_section_bytes(elf, own), relocations));
    VEC_SORT_BY_KEY(relocations);
    return NULL;
}

Error *elf_read_relocations(const ElfFile *elf, Relocations *relocations)
{
    return read_tables(elf, true, relocations);
}

Error *elf_read_bindings(const ElfFile *elf, Relocations *relocations)
{
    return read_tables(elf, false, relocations);
}

const Relocation *relocation_at(const Relocations *relocations, uint64_t place)
{
    size_t at = VEC_LOWER_BOUND(relocations, place);
    bool found = at < relocations->count && relocations->items[at].place == place;
    return found ? &relocations->items[at] : NULL;
}

bool relocation_within(const Relocations *relocations, uint64_t start, uint64_t end)
{
    size_t at = VEC_LOWER_BOUND(relocations, start);
    return at < relocations->count && relocations->items[at].place < end;
}
