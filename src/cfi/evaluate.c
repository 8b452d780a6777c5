#include "cfi/evaluate.h"

#include <dwarf.h>

typedef struct {
    Cursor in;
    uint64_t stack[CFI_MAX_EXPRESSION + 1];  // no operation adds more than one
    size_t depth;
} Machine;

static void push(Machine *m, uint64_t value)
{
    m->stack[m->depth++] = value;
}

static uint64_t pop(Machine *m)
{
    m->in.failed |= m->depth == 0;
    return m->depth ? m->stack[--m->depth] : 0;
}

static uint64_t combine(Machine *m, uint8_t op)
{
    uint64_t b = pop(m);
    uint64_t a = pop(m);
    switch (op) {
    case DW_OP_plus:
        return a + b;
    case DW_OP_minus:
        return a - b;
    case DW_OP_mul:
        return a * b;
    case DW_OP_and:
        return a & b;
    case DW_OP_or:
        return a | b;
    case DW_OP_shl:
        return b < 64 ? a << b : 0;
    case DW_OP_shr:
        return b < 64 ? a >> b : 0;
    case DW_OP_ge:
        return (int64_t)a >= (int64_t)b;
    default:
        m->in.failed = true;
        return 0;
    }
}

// The value that the operation leaves on top.
static uint64_t run_op(Machine *m, uint8_t op, const CfiState *state)
{
    if (op >= DW_OP_lit0 && op <= DW_OP_lit31)
        return op - DW_OP_lit0;
    if (op >= DW_OP_breg0 && (size_t)(op - DW_OP_breg0) < state->column_count)
        return state->columns[op - DW_OP_breg0] + (uint64_t)cursor_sleb(&m->in);
    if (op >= DW_OP_const1u && op <= DW_OP_const8s) {
        unsigned size = 1U << (op - DW_OP_const1u) / 2;
        return op & 1 ? (uint64_t)cursor_int(&m->in, size) : cursor_uint(&m->in, size);
    }
    uint64_t word = 0;
    switch (op) {
    case DW_OP_constu:
        return cursor_uleb(&m->in);
    case DW_OP_consts:
        return (uint64_t)cursor_sleb(&m->in);
    case DW_OP_plus_uconst:
        return pop(m) + cursor_uleb(&m->in);
    case DW_OP_deref:
        if (!state->read_word(state->context, pop(m), &word))
            m->in.failed = true;
        return word;
    default:
        return combine(m, op);
    }
}

bool cfi_evaluate(const Rule *rule, const CfiState *state, uint64_t cfa, uint64_t *result)
{
    Machine m = {.in = cursor_over(rule->expression, rule->size, 0), .stack = {cfa}, .depth = 1};
    while (cursor_left(&m.in) && !m.in.failed) {
        uint8_t op = (uint8_t)cursor_uint(&m.in, 1);
        if (op == DW_OP_drop)
            pop(&m);
        else
            push(&m, run_op(&m, op, state));
    }
    *result = pop(&m);
    return !m.in.failed;
}
