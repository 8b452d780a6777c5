// Reads a file, and runs the steps that find its functions.
#include "base/pool.h"
#include "elf/original.h"
#include "program/discover.h"

// Code and the data that it reaches with 32-bit offsets lie within this distance.
#define MAX_SPAN ((uint64_t)1 << 31)

Error *find_code(Program *program)
{
    const ElfFile *elf = &program->elf;
    if (elf->sections.count == 0)
        return bad_input(elf, "has no section headers: it is packed, or was cut down by sstrip");
    program->is_output = is_rewritten(elf);
    VEC_EACH (section, &elf->sections) {
        const Elf64_Shdr *header = &section->header;
        if (!section_is_code(section))
            continue;
        if (elf_bytes_at(elf, header->sh_addr).size < header->sh_size)
            return bad_input(elf, "is damaged: section %s lies outside its segment", section->name);
        VEC_PUSH(&program->code, {header->sh_addr, header->sh_addr + header->sh_size});
    }
    if (program->code.count == 0)
        return bad_input(elf, "holds no code");
    VEC_SORT(&program->code, compare_by_key);
    for (size_t i = 1; i < program->code.count; i++)
        if (program->code.items[i].start < program->code.items[i - 1].end)
            return bad_input(elf, "is damaged: its code sections overlap");
    if (VEC_LAST(&program->code).end - program->code.items[0].start > MAX_SPAN)
        return bad_input(elf, "its code spans more than the limit of 2 GiB");
    return NULL;
}

Bitmap bitmap_of_data(const ElfFile *elf)
{
    uint64_t start = elf_segment(elf, PT_LOAD)->p_vaddr;
    uint64_t end = start;
    VEC_EACH (segment, &elf->segments)
        if (segment->p_type == PT_LOAD && segment->p_vaddr + segment->p_filesz - start <= MAX_SPAN)
            end = segment->p_vaddr + segment->p_filesz;
    return bitmap_create(start, end - start);
}

static void discover(Program *program, unsigned threads)
{
    Discovery discovery = {.program = program, .workers = pool_size(threads)};
    uint64_t start = program->code.items[0].start;
    program->instruction_starts = bitmap_create(start, VEC_LAST(&program->code).end - start);
    program->flag_passes = bitmap_create(start, program->instruction_starts.size);
    program->data_targets = bitmap_of_data(&program->elf);
    program->data_misses = bitmap_of_data(&program->elf);
    discovery.table_entries = bitmap_of_data(&program->elf);

    find_parts_by_unwind_entries(&discovery);
    find_stubs(&discovery);
    scan_code(&discovery, true);
    find_parts_in_gaps(&discovery);
    scan_code(&discovery, false);
    scan_data(&discovery);
    settle_references(&discovery);
    find_padding(&discovery);
    do
        spread_marks(&discovery);
    while (spread_flags(program));
    group_parts(&discovery);
    find_measured_code(&discovery);
    name_functions(program);
    mark_profiler_calls(program);

    VEC_FREE(&discovery.namings);
    VEC_FREE(&discovery.loads);
    VEC_FREE(&discovery.links);
    bitmap_destroy(&discovery.table_entries);
}

Error *program_load(const char *path, const uint8_t *data, size_t size, unsigned threads,
                    Program *program)
{
    *program = (Program){0};
    const ElfFile *elf = &program->elf;
    TRY(elf_parse(path, data, size, &program->elf));
    TRY(find_code(program));
    TRY(eh_frame_read(elf, &program->frames));
    TRY(elf_read_relocations(elf, &program->relocations));
    elf_read_symbols(elf, elf_section_of_type(elf, SHT_DYNSYM), &program->dynamic_symbols);
    elf_read_symbols(elf, elf_section_of_type(elf, SHT_SYMTAB), &program->symbols);
    const Section *got = elf_section(elf, elf_section(elf, ".got.plt") ? ".got.plt" : ".got");
    program->got = got ? got->header.sh_addr : 0;
    program->has_probes = elf_section(elf, ".note.stapsdt") != NULL;
    discover(program, threads);
    return NULL;
}
