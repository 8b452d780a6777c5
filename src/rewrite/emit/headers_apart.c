// Places a new table of program headers above the old segments, so that no old byte need move.
//
// Linux before 5.18, and programs that read their own ELF header, add the table's offset to that
// header's address. So the table lies as far from it in the file as in memory, and must stay there
// when the file is stripped:
//
// - GNU strip and llvm-strip put the table right after the segment before it. That one is an anchor
//   of a few bytes, whose alignment is larger than the gap that they would otherwise close.
// - eu-strip zeroes what no section covers, while GNU strip moves a section that covers the table.
//   An inactive one is seen only by the first.
#include "rewrite/emit/output.h"

enum {
    ANCHOR_BYTES = 8
};

Elf64_Phdr segment_from_header(const ElfFile *elf, uint64_t offset, uint64_t size)
{
    const Elf64_Phdr *first = elf_segment(elf, PT_LOAD);
    uint64_t address = first->p_vaddr - first->p_offset + offset;
    return (Elf64_Phdr){PT_LOAD, PF_R, offset, address, address, size, size, PAGE_BYTES};
}

// A segment's address and offset must agree in the bits below its alignment.
static void widen_alignment(const ElfFile *elf, Elf64_Phdr *anchor)
{
    uint64_t gap = anchor->p_offset;
    VEC_EACH (segment, &elf->segments)
        if (segment->p_type == PT_LOAD)
            gap -= MIN(gap, segment->p_filesz);
    while (anchor->p_align <= gap && !((anchor->p_vaddr ^ anchor->p_offset) & anchor->p_align))
        anchor->p_align *= 2;
}

static void add_section(Output *output, const char *name, uint32_t type, const Elf64_Phdr *segment)
{
    Elf64_Shdr header = {.sh_type = type,
                         SHF_ALLOC,
                         segment->p_vaddr,
                         segment->p_offset,
                         segment->p_filesz,
                         .sh_addralign = 8};
    VEC_PUSH(&output->sections, {header, name});
}

Error *place_headers_apart(Output *output, uint64_t size)
{
    const ElfFile *elf = &output->program->elf;
    HeaderPlan *plan = &output->headers;
    uint64_t span = elf_end_address(elf) - segment_from_header(elf, 0, 0).p_vaddr;
    if (MAX(elf->size, span) > INT32_MAX)
        return out_of_reach(elf);
    uint64_t offset = align_up(MAX(elf->size, span), PAGE_BYTES) + PAGE_BYTES;
    plan->anchor = segment_from_header(elf, offset - ANCHOR_BYTES, ANCHOR_BYTES);
    plan->table = segment_from_header(elf, offset, size);
    widen_alignment(elf, &plan->anchor);
    buffer_fill(&output->file, 0, offset + size - output->file.count);
    add_section(output, ".hone.anchor", SHT_PROGBITS, &plan->anchor);
    add_section(output, ".hone.headers", SHT_NULL, &plan->table);
    return NULL;
}
