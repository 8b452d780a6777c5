#include "rewrite/emit/heap.h"

#include "rewrite/emit/output.h"

#include <string.h>

// The tag that asks for it, or NULL.
static const Elf64_Dyn *find_glibc(const ElfFile *elf)
{
    const Section *dynamic = elf_section_of_type(elf, SHT_DYNAMIC);
    VEC_EACH (entry, &elf->dynamic)
        if (dynamic && entry->d_tag == DT_NEEDED &&
            strcmp(elf_string(elf, dynamic->header.sh_link, entry->d_un.d_val), "libc.so.6") == 0)
            return entry;
    return NULL;
}

bool uses_glibc(const ElfFile *elf)
{
    return find_glibc(elf) != NULL;
}

bool can_choose_heap(const ElfFile *elf)
{
    return uses_glibc(elf) && elf_dynamic(elf, DT_INIT) && elf_dynamic(elf, DT_DEBUG);
}

void write_allocator_name(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    const Section *old =
        &elf->sections.items[elf_section_of_type(elf, SHT_DYNAMIC)->header.sh_link];
    Cursor names = elf_section_bytes(elf, old);
    uint64_t start = output_align(output, 1);
    buffer_bytes(&output->file, names.data, names.size);
    buffer_string(&output->file, output->heap.allocator);
    replace_loader_table(output, old, DT_STRTAB, start);
}

// GNU's linkers leave spare tags. Failing that, DT_RELACOUNT only saves the loader a little time.
static size_t find_spare_tag(const ElfFile *elf)
{
    const Elf64_Dyn *hint = elf_dynamic(elf, DT_RELACOUNT);
    if (elf_segment(elf, PT_DYNAMIC)->p_filesz / sizeof(Elf64_Dyn) > elf->dynamic.count + 1)
        return elf->dynamic.count;
    return hint && hint > find_glibc(elf) ? (size_t)(hint - elf->dynamic.items) : 0;
}

// The loader takes each function from the first library that has it.
Error *need_allocator(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    size_t spare = find_spare_tag(elf);
    if (!spare || !elf_dynamic(elf, DT_STRSZ))
        return bad_input(elf, "has no room to name another library");
    uint32_t names = elf_section_of_type(elf, SHT_DYNAMIC)->header.sh_link;
    set_dynamic_tag(output, DT_STRSZ, output->sections.items[names].header.sh_size);
    Elf64_Dyn added = {DT_NEEDED, {elf->sections.items[names].header.sh_size}};
    size_t at = (size_t)(find_glibc(elf) - elf->dynamic.items);
    uint8_t *tags = output->file.items + elf_segment(elf, PT_DYNAMIC)->p_offset;
    size_t moved = spare - at + (spare == elf->dynamic.count);
    memmove(tags + (at + 1) * sizeof added, tags + at * sizeof added, moved * sizeof added);
    memcpy(tags + at * sizeof added, &added, sizeof added);
    return NULL;
}
