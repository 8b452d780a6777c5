#include "rewrite/emit/debug/references.h"

#include "dwarf/debug_expression.h"

void note_die_moved(DieReferences *references, uint64_t from, uint64_t to)
{
    if (references->shifts.count == 0 || VEC_LAST(&references->shifts).distance != to - from)
        VEC_PUSH(&references->shifts, {from, to - from});
}

void note_expression(DieReferences *references, const Unit *unit, Cursor expression, Buffer *out)
{
    size_t start = out->count - expression.size;
    DieOperand operand;
    while (expression_next_reference(unit, &expression, &operand)) {
        DieReferenceList *list =
            operand.is_from_unit ? &references->from_unit : &references->from_section;
        VEC_PUSH(list, {operand.target, out, start + operand.at, (uint8_t)MIN(operand.size, 8),
                        operand.is_leb, .bytes_before = (uint32_t)operand.at,
                        (uint32_t)(expression.size - operand.at)});
    }
}

static uint64_t new_offset(const DieReferences *references, const DieReference *reference)
{
    const uint64_t *callee =
        reference->is_callee ? map_find(&references->callees, reference->target) : NULL;
    if (callee)
        return *callee;
    size_t after = VEC_LOWER_BOUND(&references->shifts, reference->target + 1);
    return reference->target + (after ? references->shifts.items[after - 1].distance : 0);
}

static bool store(const DieReference *reference, uint64_t value)
{
    uint8_t *at = reference->out->items + reference->at;
    unsigned bits = reference->is_leb ? 7 : 8;
    for (unsigned i = 0; i < reference->size; i++, value >>= bits) {
        at[i] = (uint8_t)value;
        if (reference->is_leb)
            at[i] = i + 1 < reference->size ? at[i] | 0x80 : at[i] & 0x7f;
    }
    return value == 0;
}

void resolve_references(const DieReferences *references, DieReferenceList *list, uint64_t base)
{
    size_t misfits = 0;
    VEC_EACH (reference, list)
        if (!store(reference, new_offset(references, reference) - base))
            list->items[misfits++] = *reference;
    list->count = misfits;
    // An operand keeps its size. Compilers put the types that operands name at the start of their
    // unit, so few outgrow it, and those expressions are better blank than wrong.
    VEC_EACH (reference, list)
        memset(reference->out->items + reference->at - reference->bytes_before, DW_OP_nop,
               (size_t)reference->bytes_before + reference->bytes_after);
    list->count = 0;
}

void die_references_deinit(DieReferences *references)
{
    VEC_FREE(&references->shifts);
    VEC_FREE(&references->from_unit);
    VEC_FREE(&references->from_section);
    map_deinit(&references->callees);
}
