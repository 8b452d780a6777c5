// Encodes rows as CFI instructions.
#include "cfi/cfi.h"
#include "cfi/pointer.h"

void cfi_encode_advance(Buffer *out, uint32_t bytes)
{
    if (bytes == 0)
        return;
    if (bytes < 0x40) {
        buffer_uint(out, DW_CFA_advance_loc | bytes, 1);
        return;
    }
    unsigned size_log = (bytes > UINT8_MAX) + (bytes > UINT16_MAX);
    buffer_uint(out, DW_CFA_advance_loc1 + size_log, 1);
    buffer_uint(out, bytes, 1U << size_log);
}

static void encode_op(Buffer *out, uint8_t op, uint64_t operand)
{
    buffer_uint(out, op, 1);
    buffer_uleb(out, operand);
}

static void encode_cfa(Buffer *out, const Rule *from, const Rule *to)
{
    bool had_register = from->kind == RULE_REGISTER;
    if (to->kind == RULE_IS_EXPRESSION) {
        encode_op(out, DW_CFA_def_cfa_expression, to->size);
        buffer_bytes(out, to->expression, to->size);
    } else if (to->offset < 0) {
        encode_op(out, DW_CFA_def_cfa_sf, to->reg);
        buffer_sleb(out, to->offset / CFI_DATA_ALIGNMENT);
    } else if (had_register && from->reg == to->reg) {
        encode_op(out, DW_CFA_def_cfa_offset, (uint64_t)to->offset);
    } else if (had_register && from->offset == to->offset) {
        encode_op(out, DW_CFA_def_cfa_register, to->reg);
    } else {
        encode_op(out, DW_CFA_def_cfa, to->reg);
        buffer_uleb(out, (uint64_t)to->offset);
    }
}

static void encode_saved(Buffer *out, unsigned column, const Rule *rule)
{
    int64_t factored = rule->offset / CFI_DATA_ALIGNMENT;
    if (rule->kind == RULE_AT_OFFSET && factored >= 0) {
        encode_op(out, DW_CFA_offset | column, (uint64_t)factored);
    } else if (rule->kind == RULE_AT_OFFSET || rule->kind == RULE_IS_OFFSET) {
        bool at = rule->kind == RULE_AT_OFFSET;
        encode_op(out, at ? DW_CFA_offset_extended_sf : DW_CFA_val_offset_sf, column);
        buffer_sleb(out, factored);
    } else if (rule->kind == RULE_REGISTER) {
        encode_op(out, DW_CFA_register, column);
        buffer_uleb(out, rule->reg);
    } else if (rule->kind == RULE_AT_EXPRESSION || rule->kind == RULE_IS_EXPRESSION) {
        bool at = rule->kind == RULE_AT_EXPRESSION;
        encode_op(out, at ? DW_CFA_expression : DW_CFA_val_expression, column);
        buffer_uleb(out, rule->size);
        buffer_bytes(out, rule->expression, rule->size);
    } else {
        encode_op(out, rule->kind == RULE_SAME ? DW_CFA_same_value : DW_CFA_undefined, column);
    }
}

void cfi_encode_change(Buffer *out, const CfiRow *initial, const CfiRow *from, const CfiRow *to)
{
    if (!rule_equal(&from->cfa, &to->cfa))
        encode_cfa(out, &from->cfa, &to->cfa);
    bool any = memcmp(from->saved, to->saved, sizeof to->saved) != 0;
    for (unsigned column = 0; any && column < DWARF_COLUMNS; column++) {
        const Rule *rule = &to->saved[column];
        if (rule_equal(&from->saved[column], rule))
            continue;
        // libgcc reads "restore" as "not saved" whatever the CIE says, so only that case uses it.
        if (rule->kind == RULE_UNSET && initial->saved[column].kind == RULE_UNSET)
            buffer_uint(out, DW_CFA_restore | column, 1);
        else
            encode_saved(out, column, rule);
    }
    if (from->argument_bytes != to->argument_bytes)
        encode_op(out, DW_CFA_GNU_args_size, to->argument_bytes);
}
