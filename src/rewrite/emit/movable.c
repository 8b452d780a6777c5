#include "rewrite/emit/movable.h"

static void add_data_targets(const ElfFile *elf, const Section *section, Bitmap *targets)
{
    Cursor in = elf_section_bytes(elf, section);
    size_t step = section->header.sh_addralign < 4 ? 1 : 4;
    for (size_t at = 0; at + 4 <= in.size; at += step) {
        int32_t number = 0;
        memcpy(&number, in.data + at, sizeof number);
        bitmap_add(targets, in.base + at + (uint64_t)(int64_t)number);
        if (!elf_is_position_independent(elf))
            bitmap_add(targets, (uint32_t)number);
    }
}

Bitmap find_first_page_targets(const Program *program)
{
    const ElfFile *elf = &program->elf;
    Bitmap targets = bitmap_create(elf_segment(elf, PT_LOAD)->p_vaddr, PAGE_BYTES);
    for (uint64_t at = targets.start; at < targets.start + targets.size; at++)
        if (bitmap_has(&program->data_targets, at))
            bitmap_add(&targets, at);
    VEC_EACH (relocation, &program->relocations)
        if (relocation->kind == RELOCATION_RELATIVE)
            bitmap_add(&targets, (uint64_t)relocation->addend);
    VEC_EACH (symbol, &program->dynamic_symbols)
        if (symbol_is_defined(symbol) && ELF64_ST_TYPE(symbol->entry.st_info) != STT_TLS)
            bitmap_add(&targets, symbol->entry.st_value);
    VEC_EACH (section, &elf->sections)
        if (section_is_loaded(section) && !section_is_code(section) &&
            section->header.sh_type == SHT_PROGBITS && !has_own_header(section) &&
            !starts_with(section->name, ".eh_frame"))
            add_data_targets(elf, section, &targets);
    return targets;
}

int64_t table_tag(const ElfFile *elf, const Section *section)
{
    static const int64_t tags[] = {DT_HASH,   DT_GNU_HASH, DT_SYMTAB, DT_STRTAB, DT_VERSYM,
                                   DT_VERDEF, DT_VERNEED,  DT_JMPREL, DT_RELA};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        const Elf64_Dyn *entry = elf_dynamic(elf, tags[i]);
        if (entry && entry->d_un.d_ptr == section->header.sh_addr)
            return tags[i];
    }
    return DT_NULL;
}

bool has_own_header(const Section *section)
{
    return section->header.sh_type == SHT_NOTE || strcmp(section->name, ".interp") == 0;
}

// Those of the toolchain and of packagers hold only numbers and text.
static bool has_unknown_note(const ElfFile *elf, const Section *section)
{
    Cursor in = elf_section_bytes(elf, section);
    Note note;
    while (section->header.sh_type == SHT_NOTE && cursor_left(&in))
        if (!elf_next_note(section, &in, &note) ||
            (strcmp(note.owner, "GNU") != 0 && strcmp(note.owner, "FDO") != 0))
            return true;
    return false;
}

static bool may_refer_to(const Bitmap *targets, uint64_t start, uint64_t size)
{
    for (uint64_t at = start; at < start + size; at++)
        if (at - targets->start >= targets->size || bitmap_has(targets, at))
            return true;
    return false;
}

bool is_movable(const ElfFile *elf, const Bitmap *targets, const Section *section)
{
    const Elf64_Shdr *header = &section->header;
    if (!section_is_loaded(section))
        return false;
    if (has_own_header(section))
        return !has_unknown_note(elf, section) &&
               !may_refer_to(targets, header->sh_addr, header->sh_size);
    // Some linkers let DT_RELASZ cover the PLT's relocations too, which then cannot be parted.
    const Elf64_Dyn *size = elf_dynamic(elf, DT_RELASZ);
    int64_t tag = table_tag(elf, section);
    if (tag == DT_NULL || (tag == DT_RELA && (!size || size->d_un.d_val > header->sh_size)))
        return false;
    // The linker makes these tables, so a symbol can name no more than where one begins.
    return !may_refer_to(targets, header->sh_addr, 1);
}
