#include "base/pool.h"
#include "base/sort.h"
#include "program/discover.h"

enum {
    INDEX_SHIFT = 9,  // part_index has an entry for every 512 bytes
};

// Code and the data that it reaches with 32-bit offsets lie within this distance.
#define MAX_SPAN ((uint64_t)1 << 31)

Error *find_code(Program *program)
{
    const ElfFile *elf = &program->elf;
    if (elf->sections.count == 0)
        return bad_input(elf, "has no section headers: it is packed, or was cut down by sstrip");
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
    spread_marks(&discovery);
    group_parts(&discovery);
    name_functions(program);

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

void program_close(Program *program)
{
    bitmap_destroy(&program->instruction_starts);
    bitmap_destroy(&program->data_targets);
    bitmap_destroy(&program->data_misses);
    VEC_FREE(&program->references);
    VEC_FREE(&program->address_takers);
    VEC_FREE(&program->padding);
    VEC_FREE(&program->stubs);
    VEC_FREE(&program->functions);
    VEC_FREE(&program->part_index);
    VEC_FREE(&program->parts);
    VEC_FREE(&program->code);
    VEC_FREE(&program->symbols);
    VEC_FREE(&program->dynamic_symbols);
    VEC_FREE(&program->relocations);
    eh_frame_deinit(&program->frames);
    debug_file_close(&program->debug);
    debug_file_close(&program->embedded_symbols);
    elf_deinit(&program->elf);
}

void index_parts(Program *program)
{
    VEC_SORT_BY_KEY(&program->parts);
    const Bitmap *span = &program->instruction_starts;
    VEC_ZEROED(&program->part_index, (span->size >> INDEX_SHIFT) + 1);
    uint32_t part = 0;
    for (uint64_t slot = 0; slot < program->part_index.count; slot++) {
        uint64_t address = span->start + (slot << INDEX_SHIFT);
        while (part < program->parts.count && program->parts.items[part].end <= address)
            part++;
        program->part_index.items[slot] = part;
    }
}

const Part *program_part_at(const Program *program, uint64_t address)
{
    uint64_t slot = (address - program->instruction_starts.start) >> INDEX_SHIFT;
    if (slot >= program->part_index.count)
        return NULL;
    for (size_t i = program->part_index.items[slot]; i < program->parts.count; i++)
        if (program->parts.items[i].end > address)
            return program->parts.items[i].start <= address ? &program->parts.items[i] : NULL;
    return NULL;
}

const Range *program_code_at(const Program *program, uint64_t address)
{
    if (address - program->instruction_starts.start >= program->instruction_starts.size)
        return NULL;
    const Range *range = &program->code.items[VEC_LOWER_BOUND(&program->code, address + 1) - 1];
    return address < range->end ? range : NULL;
}

const Function *program_function_at(const Program *program, uint64_t address)
{
    const Part *part = program_part_at(program, address);
    return part ? &program->functions.items[part->function] : NULL;
}

const Function *program_function_starting(const Program *program, uint64_t address)
{
    const Function *function = program_function_at(program, address);
    return function && function->address == address ? function : NULL;
}

const Stub *program_stub(const Program *program, uint64_t address)
{
    size_t at = VEC_LOWER_BOUND(&program->stubs, address);
    bool found = at < program->stubs.count && program->stubs.items[at].address == address;
    return found ? &program->stubs.items[at] : NULL;
}

References program_references(const Program *program, uint64_t start, uint64_t end)
{
    const References *all = &program->references;
    size_t first = VEC_LOWER_BOUND(all, start);
    size_t last = first;
    while (last < all->count && all->items[last].target < end)
        last++;
    return first < last ? (References){all->items + first, last - first, 0} : (References){0};
}

uint64_t program_pointer_at(const Program *program, uint64_t place)
{
    const Relocation *relocation = relocation_at(&program->relocations, place);
    if (relocation)
        return relocation->type == R_X86_64_RELATIVE ? (uint64_t)relocation->addend : 0;
    if (elf_is_position_independent(&program->elf))
        return 0;
    Cursor word = elf_bytes_at(&program->elf, place);
    return cursor_uint(&word, WORD_BYTES);
}

bool program_decode(const Program *program, Decoder *decoder, uint64_t address, Insn *insn)
{
    Cursor in = elf_bytes_at(&program->elf, address);
    return decode(decoder, in.data, in.size, address, insn);
}

bool row_has_no_frame(const CfiRow *row)
{
    return row->cfa.kind == RULE_REGISTER && row->cfa.reg == DWARF_STACK &&
           row->cfa.offset == WORD_BYTES;
}
