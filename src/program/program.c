#include "base/sort.h"
#include "program/discover.h"

enum {
    INDEX_SHIFT = 9,  // part_index has an entry for every 512 bytes
};

void program_close(Program *program)
{
    bitmap_destroy(&program->instruction_starts);
    bitmap_destroy(&program->flag_passes);
    bitmap_destroy(&program->data_targets);
    bitmap_destroy(&program->data_misses);
    VEC_FREE(&program->references);
    VEC_FREE(&program->address_takers);
    VEC_FREE(&program->far_operands);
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
        return relocation->kind == RELOCATION_RELATIVE ? (uint64_t)relocation->addend : 0;
    if (elf_is_position_independent(&program->elf))
        return 0;
    Cursor word = elf_bytes_at(&program->elf, place);
    return cursor_uint(&word, WORD_BYTES);
}

bool row_has_no_frame(const CfiRow *row)
{
    return row->cfa.kind == RULE_REGISTER && row->cfa.reg == DWARF_STACK &&
           row->cfa.offset == CALL_PUSH_BYTES;
}
