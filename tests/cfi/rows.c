// Rows that are encoded as an FDE's instructions are read back the same, at the same addresses.
#include "cfi/cfi.h"
#include "property.h"

enum {
    ROWS = 12,
    RETURN_COLUMN = 16,
};

static int32_t random_offset(Random *random)
{
    return (int32_t)(random_signed(random) % (1 << 27)) * CFI_DATA_ALIGNMENT;
}

static Rule random_rule(Random *random, RuleKind kind)
{
    Rule rule = {.kind = kind};
    if (kind == RULE_AT_OFFSET || kind == RULE_IS_OFFSET)
        rule.offset = random_offset(random);
    if (kind == RULE_REGISTER)
        rule.reg = random_below(random, DWARF_COLUMNS);
    if (kind == RULE_AT_EXPRESSION || kind == RULE_IS_EXPRESSION) {
        rule.size = random_below(random, CFI_MAX_EXPRESSION + 1);
        random_bytes(random, rule.expression, rule.size);
    }
    return rule;
}

static void change_cfa(Random *random, Rule *cfa)
{
    if (cfa->kind != RULE_REGISTER || random_below(random, 4) == 0)
        *cfa = random_rule(random, random_below(random, 2) ? RULE_REGISTER : RULE_IS_EXPRESSION);
    if (cfa->kind == RULE_REGISTER && random_below(random, 2))
        cfa->reg = random_below(random, DWARF_COLUMNS);
    if (cfa->kind == RULE_REGISTER && random_below(random, 2))
        cfa->offset = random_offset(random);
}

static void change_row(Random *random, CfiRow *row)
{
    change_cfa(random, &row->cfa);
    for (uint64_t left = random_below(random, 8); left > 0; left--) {
        uint64_t column = random_below(random, DWARF_COLUMNS);
        RuleKind kind = random_below(random, RULE_IS_EXPRESSION + 1);
        // No instruction unsets a column that the CIE has set.
        if (kind != RULE_UNSET || column != RETURN_COLUMN)
            row->saved[column] = random_rule(random, kind);
    }
    if (random_below(random, 4) == 0)
        row->argument_bytes = random_number(random) % INT32_MAX;
}

static void check_one_fde(Random *random)
{
    const CfiRow empty = {0};
    CfiRow initial = {.cfa = {8, RULE_REGISTER, .reg = 7}};
    initial.saved[RETURN_COLUMN] = (Rule){-8, .kind = RULE_AT_OFFSET};
    Buffer bytes = {0};
    cfi_encode_change(&bytes, &empty, &empty, &initial);
    Cie cie = {.code_alignment = 1, CFI_DATA_ALIGNMENT, .program_size = bytes.count};
    Fde fde = {.start = PAGE_BYTES, .program = bytes.count};
    CfiRow rows[ROWS];
    uint64_t addresses[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        const CfiRow *before = i ? &rows[i - 1] : &initial;
        rows[i] = *before;
        change_row(random, &rows[i]);
        cfi_encode_change(&bytes, &initial, before, &rows[i]);
        addresses[i] = fde.start + fde.size;
        uint32_t advance = random_number(random) % (1 << 18);
        advance += advance == 0;
        cfi_encode_advance(&bytes, advance);
        fde.size += advance;
    }
    fde.program_size = bytes.count - fde.program;

    EhFrame frames = {cursor_over(bytes.items, bytes.count, 0), .cies = {&cie, 1, 1}};
    CfiTable table = {0};
    assert_true(cfi_add_fde(&table, &frames, &fde));
    assert_int_equal(table.starts.count, ROWS);
    VEC_EACH (start, &table.starts) {
        size_t i = start - table.starts.items;
        assert_int_equal(start->address, addresses[i]);
        assert_memory_equal(&table.rows.items[start->row], &rows[i], sizeof rows[i]);
    }
    cfi_table_deinit(&table);
    VEC_FREE(&bytes);
}

static void rows_come_back(void **state)
{
    (void)state;
    Random random = {1};
    for (int round = 0; round < 2000; round++)
        check_one_fde(&random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(rows_come_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
