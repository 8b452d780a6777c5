#include "rewrite/emit/output.h"

#define RETIRED_PREFIX ".hone.old"

uint64_t output_align(Output *output, uint64_t alignment)
{
    buffer_align(&output->file, alignment);
    return output->file.count + output->bias;
}

uint32_t output_add_section(Output *output, const char *name, Elf64_Shdr header, uint64_t start)
{
    bool is_loaded = header.sh_flags & SHF_ALLOC;
    header.sh_addr = is_loaded ? start : 0;
    header.sh_offset = is_loaded ? start - output->bias : start;
    header.sh_size = output->file.count - header.sh_offset;
    VEC_PUSH(&output->sections, {header, name});
    return (uint32_t)output->sections.count - 1;
}

void output_retire_section(Output *output, uint32_t index)
{
    Section *section = &output->sections.items[index];
    VEC_PUSH(&output->names, xformat(RETIRED_PREFIX "%s", section->name));
    section->name = VEC_LAST(&output->names);
    Elf64_Shdr *header = &section->header;
    if (header->sh_type != SHT_NOBITS)
        header->sh_type = SHT_PROGBITS;
    // Its bytes are then in no section, and stripping drops them.
    if (!(header->sh_flags & SHF_ALLOC))
        header->sh_size = 0;
    header->sh_flags &= SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR;
    header->sh_link = header->sh_info = 0;
    header->sh_entsize = 0;
}

void write_section_table(Buffer *file, Sections *sections, uint32_t names)
{
    Elf64_Shdr *table = &sections->items[names].header;
    table->sh_offset = file->count;
    VEC_EACH (section, sections) {
        section->header.sh_name = (uint32_t)(file->count - table->sh_offset);
        buffer_string(file, section == sections->items ? "" : section->name);
    }
    table->sh_size = file->count - table->sh_offset;
    buffer_align(file, 8);
    store_uint(file->items + offsetof(Elf64_Ehdr, e_shoff), file->count, 8);
    store_uint(file->items + offsetof(Elf64_Ehdr, e_shnum), sections->count, 2);
    VEC_EACH (section, sections)
        buffer_bytes(file, &section->header, sizeof section->header);
}

uint8_t *output_at(Output *output, uint64_t address)
{
    const Elf64_Phdr *load = elf_load_at(&output->program->elf, address);
    return output->file.items +
           (load ? address - load->p_vaddr + load->p_offset : address - output->bias);
}

const Image *output_image_at(const Output *output, uint64_t address)
{
    const Function *function = program_function_starting(output->program, address);
    return function ? output->by_function[function - output->program->functions.items] : NULL;
}

bool output_overwrites(const Output *output, uint64_t address)
{
    size_t after = VEC_LOWER_BOUND(&output->patches, address + 1);
    const EntryPatch *patch = after ? &output->patches.items[after - 1] : NULL;
    return patch && address - patch->address < patch->size;
}

Error *out_of_reach(const ElfFile *elf)
{
    return bad_input(elf, "its data and bss are so large that new code above them would be "
                          "more than 2 GiB from the old");
}
