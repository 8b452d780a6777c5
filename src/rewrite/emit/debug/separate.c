// The file for debug information that came from a separate one. It is what `objcopy
// --only-keep-debug` would make: the output's headers and notes, and no other contents of it.
#include "rewrite/emit/output.h"

#include "base/memory.h"

#include <string.h>
#include <zlib.h>

void add_debug_link(Output *output)
{
    buffer_align(&output->file, 4);
    size_t start = output->file.count;
    buffer_string(&output->file, output->debug_link);
    buffer_align(&output->file, 4);
    output->debug_checksum_at = output->file.count;
    buffer_uint(&output->file, 0, 4);
    output_add_section(output, ".gnu_debuglink",
                       (Elf64_Shdr){.sh_type = SHT_PROGBITS, .sh_addralign = 4}, start);
}

// The output's keep their numbers.
static void list_sections(Output *output, Sections *all)
{
    Buffer *file = &output->debug_file;
    VEC_APPEND(all, output->sections.items, output->sections.count);
    for (Section *section = all->items + 1; section < all->items + all->count; section++) {
        Elf64_Shdr *header = &section->header;
        const uint8_t *bytes = output->file.items + header->sh_offset;
        if (header->sh_type == SHT_NOTE) {
            buffer_align(file, 8);
            header->sh_offset = file->count;
            buffer_bytes(file, bytes, header->sh_size);
        } else if (header->sh_flags & SHF_ALLOC) {
            header->sh_type = SHT_NOBITS;
        } else {
            *section = (Section){.name = ""};
        }
    }
    VEC_APPEND(all, output->debug_sections.items, output->debug_sections.count);
}

static void write_segments(const Output *output, Buffer *file, Elf64_Ehdr *header)
{
    const uint8_t *table = output->file.items + header->e_phoff;
    buffer_align(file, 8);
    header->e_phoff = file->count;
    for (size_t i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        memcpy(&segment, table + i * sizeof segment, sizeof segment);
        segment.p_filesz = 0;
        buffer_bytes(file, &segment, sizeof segment);
    }
}

void finish_debug_file(Output *output)
{
    Buffer *file = &output->debug_file;
    Elf64_Ehdr header;
    memcpy(&header, output->file.items, sizeof header);
    Sections all = {0};
    list_sections(output, &all);
    write_segments(output, file, &header);
    memcpy(file->items, &header, sizeof header);
    all.items[header.e_shstrndx] = output->sections.items[header.e_shstrndx];
    write_section_table(file, &all, header.e_shstrndx);
    store_uint(output->file.items + output->debug_checksum_at, crc32_z(0, file->items, file->count),
               4);
    VEC_FREE(&all);
}
