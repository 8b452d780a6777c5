// Runs an FDE's instructions to get its rows.
#include "cfi/cfi.h"
#include "cfi/pointer.h"

#include <xxhash.h>

enum {
    MAX_REMEMBERED = 8,
    MAX_CIE_PROGRAM = 1024,  // bytes; it is run again for each FDE
    MAX_ROWS = 1 << 16,      // three bytes of instructions can make a row of 820
};

typedef struct {
    const Cie *cie;
    Cursor in;
    CfiRow row, initial;
    CfiRow remembered[MAX_REMEMBERED];
    unsigned depth;
    Rule ignored;  // takes the writes to a column that is out of range
} Machine;

static Rule *column(Machine *m, uint64_t number)
{
    if (number < DWARF_COLUMNS)
        return &m->row.saved[number];
    m->in.failed = true;
    return &m->ignored;
}

static int32_t scaled(Machine *m, int64_t value, int64_t factor)
{
    int32_t product = 0;
    if (__builtin_mul_overflow(value, factor, &product))
        m->in.failed = true;
    return product;
}

static int32_t read_factored(Machine *m, bool is_signed)
{
    int64_t value = is_signed ? cursor_sleb(&m->in) : (int64_t)cursor_uleb(&m->in);
    return scaled(m, value, m->cie->data_alignment);
}

static uint8_t read_register(Machine *m)
{
    uint64_t number = cursor_uleb(&m->in);
    column(m, number);
    return (uint8_t)number;
}

static Rule read_expression(Machine *m, RuleKind kind)
{
    uint64_t size = cursor_uleb(&m->in);
    const uint8_t *bytes = cursor_take(&m->in, size);
    Rule rule = {.kind = kind, .size = (uint8_t)size};
    if (bytes && size <= CFI_MAX_EXPRESSION)
        memcpy(rule.expression, bytes, size);
    else
        m->in.failed = true;
    return rule;
}

static void restore(Machine *m, uint64_t number)
{
    *column(m, number) = m->initial.saved[number < DWARF_COLUMNS ? number : 0];
}

static Rule read_rule(Machine *m, uint8_t op)
{
    switch (op) {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        return (Rule){read_factored(m, op == DW_CFA_offset_extended_sf), .kind = RULE_AT_OFFSET};
    case DW_CFA_val_offset:
    case DW_CFA_val_offset_sf:
        return (Rule){read_factored(m, op == DW_CFA_val_offset_sf), .kind = RULE_IS_OFFSET};
    case DW_CFA_undefined:
        return (Rule){.kind = RULE_UNDEFINED};
    case DW_CFA_same_value:
        return (Rule){.kind = RULE_SAME};
    case DW_CFA_register:
        return (Rule){.kind = RULE_REGISTER, .reg = read_register(m)};
    case DW_CFA_expression:
        return read_expression(m, RULE_AT_EXPRESSION);
    case DW_CFA_val_expression:
        return read_expression(m, RULE_IS_EXPRESSION);
    default:
        m->in.failed = true;
        return (Rule){0};
    }
}

static bool run_cfa_op(Machine *m, uint8_t op)
{
    Rule *cfa = &m->row.cfa;
    bool sets_both = op == DW_CFA_def_cfa || op == DW_CFA_def_cfa_sf;
    if (op == DW_CFA_def_cfa_expression) {
        *cfa = read_expression(m, RULE_IS_EXPRESSION);
        return true;
    }
    if (sets_both)
        *cfa = (Rule){.kind = RULE_REGISTER};
    if (sets_both || op == DW_CFA_def_cfa_register)
        cfa->reg = read_register(m);
    if (op == DW_CFA_def_cfa || op == DW_CFA_def_cfa_offset)
        cfa->offset = scaled(m, (int64_t)cursor_uleb(&m->in), 1);
    else if (op == DW_CFA_def_cfa_sf || op == DW_CFA_def_cfa_offset_sf)
        cfa->offset = read_factored(m, true);
    else if (op != DW_CFA_def_cfa_register)
        return false;
    // Unwinders disagree on what half a rule means after an expression.
    if (cfa->kind != RULE_REGISTER)
        m->in.failed = true;
    return true;
}

static void run_state_op(Machine *m, uint8_t op)
{
    // The size of pushed arguments is not part of the remembered state.
    uint32_t argument_bytes = m->row.argument_bytes;
    if (op == DW_CFA_remember_state && m->depth < MAX_REMEMBERED)
        m->remembered[m->depth++] = m->row;
    else if (op == DW_CFA_restore_state && m->depth > 0)
        m->row = m->remembered[--m->depth];
    else
        m->in.failed = true;
    m->row.argument_bytes = argument_bytes;
}

// Returns how far the instruction advances the address, in units of the code alignment.
static uint64_t run_op(Machine *m)
{
    uint8_t op = (uint8_t)cursor_uint(&m->in, 1);
    uint8_t operand = op & 0x3f;
    if ((op & 0xc0) == DW_CFA_advance_loc)
        return operand;
    if (op >= DW_CFA_advance_loc1 && op <= DW_CFA_advance_loc4)
        return cursor_uint(&m->in, 1U << (op - DW_CFA_advance_loc1));
    if ((op & 0xc0) == DW_CFA_offset) {
        *column(m, operand) = read_rule(m, DW_CFA_offset_extended);
    } else if ((op & 0xc0) == DW_CFA_restore) {
        restore(m, operand);
    } else if (op == DW_CFA_restore_extended) {
        restore(m, cursor_uleb(&m->in));
    } else if (op == DW_CFA_remember_state || op == DW_CFA_restore_state) {
        run_state_op(m, op);
    } else if (op == DW_CFA_GNU_args_size) {
        m->row.argument_bytes = (uint32_t)scaled(m, (int64_t)cursor_uleb(&m->in), 1);
    } else if (op != DW_CFA_nop && !run_cfa_op(m, op)) {
        Rule *rule = column(m, cursor_uleb(&m->in));
        *rule = read_rule(m, op);
    }
    return 0;
}

// Runs until the address advances, and returns by how many bytes; 0 at the end.
static uint64_t run_to_advance(Machine *m)
{
    uint64_t advance = 0;
    while (advance == 0 && cursor_left(&m->in) && !m->in.failed)
        advance = run_op(m);
    return advance * m->cie->code_alignment;
}

static bool start(Machine *m, const EhFrame *frames, const Fde *fde)
{
    m->cie = &frames->cies.items[fde->cie];
    m->depth = 0;
    m->row = m->initial = (CfiRow){0};
    m->in = cursor_over(frames->bytes.data + m->cie->program, m->cie->program_size, 0);
    if (m->in.size > MAX_CIE_PROGRAM || run_to_advance(m) != 0 || m->in.failed ||
        m->cie->code_alignment - 1 > 255)
        return false;
    m->initial = m->row;
    m->in = cursor_over(frames->bytes.data + fde->program, fde->program_size, 0);
    return true;
}

static bool is_usable(const Machine *m)
{
    return !m->in.failed && m->row.cfa.kind != RULE_UNSET;
}

bool cfi_row_at(const EhFrame *frames, const Fde *fde, uint64_t address, CfiRow *row)
{
    Machine m;
    if (!start(&m, frames, fde))
        return false;
    uint64_t left = address - fde->start;
    for (uint64_t advance; (advance = run_to_advance(&m)) && advance <= left;)
        left -= advance;
    *row = m.row;
    return is_usable(&m);
}

bool cfi_first_row(const EhFrame *frames, const Fde *fde, CfiRow *row)
{
    return cfi_row_at(frames, fde, fde->start, row);
}

bool cfi_add_fde(CfiTable *table, const EhFrame *frames, const Fde *fde)
{
    Machine m;
    if (!start(&m, frames, fde))
        return false;
    for (uint64_t at = 0; at < fde->size;) {
        uint64_t advance = run_to_advance(&m);
        if (!is_usable(&m) || table->rows.count >= MAX_ROWS)
            return false;
        VEC_PUSH(&table->starts, {fde->start + at, cfi_intern(table, &m.row)});
        at += advance ? advance : fde->size;
    }
    return true;
}

// Rows seldom differ only in an expression or in a vector register.
static uint64_t hash_row(const CfiRow *row)
{
    uint64_t hash = row->argument_bytes;
    uint64_t head = 0;
    for (unsigned column = 0; column <= DWARF_RETURN_ADDRESS; column++) {
        memcpy(&head, &row->saved[column], sizeof head);
        hash = 33 * hash + head;
    }
    memcpy(&head, &row->cfa, sizeof head);
    return hash * 0x9e3779b97f4a7c15U + head;
}

uint32_t cfi_intern(CfiTable *table, const CfiRow *row)
{
    uint64_t *slot = map_at(&table->rows_by_hash, hash_row(row));
    bool is_known = *slot && cfi_row_equal(&table->rows.items[*slot - 1], row);
    if (*slot && !is_known) {
        slot = map_at(&table->rows_by_hash, XXH3_64bits(row, sizeof *row));
        is_known = *slot && cfi_row_equal(&table->rows.items[*slot - 1], row);
    }
    if (!is_known) {
        VEC_PUSH(&table->rows, *row);
        *slot = table->rows.count;
    }
    return (uint32_t)*slot - 1;
}

void cfi_table_clear(CfiTable *table)
{
    table->rows.count = table->starts.count = 0;
    map_deinit(&table->rows_by_hash);
}

void cfi_table_deinit(CfiTable *table)
{
    VEC_FREE(&table->rows);
    VEC_FREE(&table->starts);
    map_deinit(&table->rows_by_hash);
}
