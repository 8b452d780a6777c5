#include "rewrite/passes/move_pointers.h"

enum {
    MAX_KEPT_ALIGNMENT = 16
};

// In code that is data as well, or that jumps to computed addresses from its own start, the
// instruction may not be what it seems.
static bool is_plain_taker(const Program *program, const Reference *taker)
{
    const Part *part = program_part_at(program, taker->source);
    if (!part || part->marks & (PART_IRREGULAR | PART_OVERLAPPED) ||
        (part->start == taker->target && part->marks & PART_JUMPS_INDIRECTLY))
        return false;
    References references = program_references(program, part->start, part->end);
    VEC_EACH (reference, &references)
        if (reference->kind == REFER_ACCESS)
            return false;
    return true;
}

bool pointers_can_move(const Program *program, const Function *function)
{
    uint32_t marks = program->parts.items[function->part].marks;
    if (!elf_is_position_independent(&program->elf) || program->relates_functions ||
        marks & PART_PINNED || !(marks & (PART_ADDRESS_TAKEN | PART_EXPORTED)))
        return false;
    // The linker's symbols for the start of a section, and for the end of the last, are there too.
    if (program_code_at(program, function->address)->start == function->address)
        return false;
    const References *takers = &program->address_takers;
    for (size_t i = VEC_LOWER_BOUND(takers, function->address);
         i < takers->count && takers->items[i].target == function->address; i++)
        if (!is_plain_taker(program, &takers->items[i]))
            return false;
    return true;
}

uint32_t pointer_alignment(const Function *function)
{
    return 1U << __builtin_ctzll(function->address | MAX_KEPT_ALIGNMENT);
}
