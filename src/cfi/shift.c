// What a row needs to know when inserted code borrows registers and stack.
#include "cfi/cfi.h"
#include "cfi/pointer.h"

static bool has_expression(const Rule *rule)
{
    return rule->kind == RULE_AT_EXPRESSION || rule->kind == RULE_IS_EXPRESSION;
}

// Skips the operand of an operation that reads no register. False if it is not one of those.
static bool skip_plain_op(Cursor *in, uint8_t op)
{
    if (op >= DW_OP_const1u && op <= DW_OP_const8s)
        cursor_take(in, 1U << ((op - DW_OP_const1u) / 2));
    else if (op == DW_OP_constu || op == DW_OP_consts || op == DW_OP_plus_uconst)
        cursor_uleb(in);
    else if (op == DW_OP_pick || op == DW_OP_deref_size)
        cursor_take(in, 1);
    else
        return op == DW_OP_deref || (op >= DW_OP_dup && op <= DW_OP_xor) ||
               (op >= DW_OP_eq && op <= DW_OP_ne) || (op >= DW_OP_lit0 && op <= DW_OP_lit31);
    return true;
}

static uint32_t columns_in_expression(Cursor in)
{
    uint32_t columns = 0;
    while (cursor_left(&in)) {
        uint8_t op = (uint8_t)cursor_uint(&in, 1);
        if (op >= DW_OP_breg0 && op <= DW_OP_breg31) {
            columns |= 1U << (op - DW_OP_breg0);
            cursor_sleb(&in);
        } else if (!skip_plain_op(&in, op)) {
            return UINT32_MAX;
        }
    }
    return in.failed ? UINT32_MAX : columns;
}

static uint32_t columns_in_rule(const Rule *rule)
{
    if (has_expression(rule))
        return columns_in_expression(cursor_over(rule->expression, rule->size, 0));
    return rule->kind == RULE_REGISTER && rule->reg < 32 ? 1U << rule->reg : 0;
}

uint32_t cfi_columns_read(const CfiRow *row)
{
    uint32_t columns = columns_in_rule(&row->cfa);
    for (unsigned column = 0; column < DWARF_COLUMNS; column++)
        if (row->saved[column].kind >= RULE_REGISTER)
            columns |= columns_in_rule(&row->saved[column]);
    return columns;
}

// Only an expression that begins with the stack pointer, and names it nowhere else, is adjusted.
static bool shift_expression(Rule *rule, int32_t bytes)
{
    Cursor in = cursor_over(rule->expression, rule->size, 0);
    if (cursor_uint(&in, 1) - DW_OP_breg0 != DWARF_STACK)
        return false;
    int64_t offset = cursor_sleb(&in);
    if (!fits_int32(offset) || columns_in_expression(in) >> DWARF_STACK & 1)
        return false;
    Buffer shifted = {0};
    buffer_uint(&shifted, DW_OP_breg0 + DWARF_STACK, 1);
    buffer_sleb(&shifted, offset + bytes);
    buffer_bytes(&shifted, in.data + in.at, cursor_left(&in));
    bool fits = shifted.count <= CFI_MAX_EXPRESSION;
    if (fits) {
        *rule = (Rule){.kind = rule->kind, .size = (uint8_t)shifted.count};
        memcpy(rule->expression, shifted.items, shifted.count);
    }
    VEC_FREE(&shifted);
    return fits;
}

static bool shift_rule(Rule *rule, bool is_cfa, int32_t bytes)
{
    if (!(columns_in_rule(rule) >> DWARF_STACK & 1))
        return true;
    if (has_expression(rule))
        return shift_expression(rule, bytes);
    return is_cfa && !__builtin_add_overflow(rule->offset, bytes, &rule->offset);
}

bool cfi_shift_stack(CfiRow *row, int32_t bytes)
{
    bool done = shift_rule(&row->cfa, true, bytes);
    for (unsigned column = 0; done && column < DWARF_COLUMNS; column++)
        done = row->saved[column].kind < RULE_REGISTER ||
               shift_rule(&row->saved[column], false, bytes);
    return done;
}

Rule cfi_rule_from_pc(int32_t distance)
{
    Rule rule = {.kind = RULE_IS_EXPRESSION};
    Buffer bytes = {rule.expression, 0, sizeof rule.expression};
    buffer_uint(&bytes, DW_OP_breg0 + DWARF_RETURN_ADDRESS, 1);
    buffer_sleb(&bytes, distance);
    rule.size = (uint8_t)bytes.count;
    return rule;
}

bool cfi_distance_from_pc(const Rule *rule, int64_t *distance)
{
    Cursor in = cursor_over(rule->expression, rule->size, 0);
    bool starts_well = cursor_uint(&in, 1) == DW_OP_breg0 + DWARF_RETURN_ADDRESS;
    *distance = cursor_sleb(&in);
    return rule->kind == RULE_IS_EXPRESSION && starts_well && !in.failed && !cursor_left(&in);
}
