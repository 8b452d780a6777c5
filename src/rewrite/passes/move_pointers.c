#include "rewrite/passes/move_pointers.h"

#include "program/call_slots.h"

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

static bool pointers_can_move(const Program *program, const Function *function)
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

bool *choose_moved_pointers(const Program *program, const PassSwitches *passes)
{
    bool moves_all = passes->on[PASS_MOVE_POINTERS];
    bool moves_some = passes->on[PASS_MOVE_VTABLES] && elf_is_position_independent(&program->elf);
    bool *moves = moves_some && !moves_all ? find_only_called(program)
                                           : xcalloc(program->functions.count, sizeof(bool));
    for (size_t i = 0; i < program->functions.count; i++)
        moves[i] =
            (moves_all || moves[i]) && pointers_can_move(program, &program->functions.items[i]);
    return moves;
}

uint32_t pointer_alignment(const Function *function)
{
    return 1U << __builtin_ctzll(function->address | MAX_KEPT_ALIGNMENT);
}
