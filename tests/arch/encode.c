// The instructions that hone writes decode as what was asked for.
#include "arch/encode.h"
#include "property.h"

enum {
    ADDRESS = 0x100000
};

static Decoder *decoder;

// The result lasts until the next call.
static Insn decoded(Code code)
{
    static Code kept;
    kept = code;
    Insn insn = {0};
    assert_true(decode(decoder, kept.bytes, kept.size, ADDRESS, &insn));
    assert_int_equal(insn.form.size, code.size);
    if (code.field_at) {
        bool is_number = code.is_absolute ? insn.form.immediate_size : !insn.form.displacement_size;
        assert_int_equal(code.field_at,
                         is_number ? insn.form.immediate_at : insn.form.displacement_at);
        assert_int_equal(is_number ? insn.form.immediate_size : insn.form.displacement_size, 4);
    }
    return insn;
}

static Insn expect_operation(Code code, Operation operation, Reg dst)
{
    Insn insn = decoded(code);
    assert_int_equal(insn.form.operation, operation);
    assert_int_equal(insn.form.dst, dst);
    assert_int_equal(insn.form.writes & REGS_FLAGS, 0);
    return insn;
}

static void expect_address(Insn insn, Reg base, Reg index, unsigned scale, int64_t displacement)
{
    assert_int_equal(insn.form.base, base);
    assert_int_equal(insn.form.index, index);
    if (index != REG_NONE)
        assert_int_equal(insn.form.scale, scale);
    assert_int_equal(insn_displacement(&insn), displacement);
}

static void jumps_reach_their_targets(void **state)
{
    (void)state;
    Random random = {1};
    for (int round = 0; round < 5000; round++) {
        int32_t distance = (int32_t)random_signed(&random);
        bool is_short = fits_int8(distance) && random_below(&random, 2);
        uint8_t condition = random_below(&random, 16);
        Insn jump = decoded(code_jump(is_short, distance));
        assert_int_equal(jump.form.flow, FLOW_JUMP);
        assert_int_equal(jump.form.size, is_short ? SHORT_JUMP_BYTES : JUMP_BYTES);
        assert_int_equal(jump.target, insn_end(&jump) + distance);
        Insn branch = decoded(code_branch(condition, is_short, distance));
        assert_int_equal(branch.form.flow, FLOW_BRANCH);
        assert_int_equal(branch.form.condition, condition);
        assert_int_equal(branch.target, insn_end(&branch) + distance);
    }
}

static void plain_instructions_are_of_their_kind(void **state)
{
    (void)state;
    assert_int_equal(decoded(code_call()).form.flow, FLOW_CALL);
    assert_int_equal(decoded(code_call_through()).form.flow, FLOW_CALL_INDIRECT);
    assert_int_equal(decoded(code_jump_through()).form.flow, FLOW_JUMP_INDIRECT);
    assert_true(decoded(code_untracked(code_jump_through())).form.traits & INSN_UNTRACKED);
    assert_true(decoded(code_landing()).form.traits & INSN_LANDING);
    assert_int_equal(decoded(code_trap()).form.flow, FLOW_TRAP);
    assert_int_equal(decoded(code_push_flags()).form.reads & REGS_FLAGS, REGS_FLAGS);
    assert_int_equal(decoded(code_pop_flags()).form.writes & REGS_FLAGS, REGS_FLAGS);
    assert_int_equal(decoded(code_push_number()).form.writes, reg_bit(REG_STACK));
    for (unsigned size = 1; size < 32; size++) {
        assert_in_range(code_nop(size).size, MIN(size, 8), size);
        assert_int_equal(decoded(code_nop(size)).form.flow, FLOW_NOP);
    }
}

// As one instruction, it has the effects of its three.
static void check_stack_hash(Reg reg)
{
    Code code = code_hash_stack(reg, 73, 11, 0x7000);
    Insn whole;
    Insn part;
    assert_true(decode_stack_hash(code.bytes, code.size, ADDRESS, &whole));
    size_t at = 0;
    RegSet kills = 0;
    for (int i = 0; i < 3; i++, at += part.form.size) {
        assert_true(decode(decoder, code.bytes + at, code.size - at, ADDRESS, &part));
        assert_true(form_is_pure(&part.form));
        assert_int_equal(part.form.reads & ~kills & ~whole.form.reads, 0);
        assert_int_equal(part.form.writes & ~whole.form.writes, 0);
        kills |= part.form.kills;
    }
    assert_int_equal(at, whole.form.size);
    assert_int_equal(kills, whole.form.kills);
    assert_int_equal(part.form.operation, whole.form.operation);
    assert_int_equal(part.form.dst, whole.form.dst);
    assert_int_equal(insn_immediate(&part), insn_immediate(&whole));
    code.bytes[at - 5] ^= 1;
    assert_false(decode_stack_hash(code.bytes, code.size, ADDRESS, &whole));
}

static void check_words(Reg reg)
{
    unsigned traits = INSN_PC_RELATIVE | INSN_WRITES_MEMORY;
    assert_int_equal(decoded(code_increment_atomically()).form.traits & traits, traits);
    assert_int_equal(decoded(code_decrement()).form.traits & traits, traits);
    check_stack_hash(reg);
    assert_int_equal(decoded(code_toggle_by_word(reg)).form.operation, DOES_TOGGLE_MEMORY);
    Form step = decoded(code_step_word(reg, reg % 2)).form;
    assert_int_equal(step.traits & traits, INSN_WRITES_MEMORY);
    assert_int_equal(step.reads, reg_bit(reg));
}

static void check_registers(Random *random, Reg reg, Reg other)
{
    int32_t number = (int32_t)(random_signed(random) % INT32_MAX);
    RegSet stack = reg_bit(REG_STACK);
    assert_int_equal(decoded(code_push(reg)).form.reads, reg_bit(reg) | stack);
    assert_int_equal(decoded(code_pop(reg)).form.writes, reg_bit(reg) | stack);
    assert_int_equal(decoded(code_jump_to_register(reg, number & 1)).form.src, reg);
    assert_int_equal(decoded(code_subtract(reg, other)).form.writes, reg_bit(reg) | REGS_FLAGS);
    assert_int_equal(decoded(code_subtract(reg, other)).form.reads,
                     reg == other ? 0 : reg_bit(reg) | reg_bit(other));
    Insn compare = decoded(code_compare_number(reg, number));
    assert_int_equal(compare.form.src, reg);
    assert_int_equal(insn_immediate(&compare), number);
    assert_true(expect_operation(code_load_address(reg), DOES_ADDRESS, reg).target);
    expect_address(expect_operation(code_grow_stack(number), DOES_ADDRESS, REG_STACK), REG_STACK,
                   REG_NONE, 0, -number);
    if (other == REG_STACK)
        other = REG_NONE;
    Code sum = code_add_quietly(reg, other, (int8_t)number);
    expect_address(expect_operation(sum, DOES_ADDRESS, reg), reg, other, 1, (int8_t)number);
    expect_address(expect_operation(code_load_offset(reg, reg ^ 1, other), DOES_MOVE_SIGNED, reg),
                   reg ^ 1, other, 4, 0);
}

static void every_register_is_encoded(void **state)
{
    (void)state;
    Random random = {2};
    for (unsigned i = 0; i < 16 * REG_COUNT * REG_COUNT; i++) {
        check_registers(&random, i % REG_COUNT, i / REG_COUNT % REG_COUNT);
        check_words(i % REG_COUNT);
    }
}

static void check_operand(const Insn *jump, Reg reg, int32_t pushed)
{
    const Form *f = &jump->form;
    bool is_relative = insn_has(jump, INSN_PC_RELATIVE);
    int64_t offset = is_relative ? 0 : insn_displacement(jump);
    int64_t shifted = offset + (f->base == REG_STACK ? pushed : 0);
    Insn load = expect_operation(code_load_operand(reg, jump, pushed), DOES_MOVE, reg);
    assert_int_equal(load.form.src, f->src);
    assert_int_equal(insn_has(&load, INSN_PC_RELATIVE), is_relative);
    expect_address(load, f->base, f->index, f->scale, shifted);
    expect_address(decoded(code_push_operand(jump, pushed)), f->base, f->index, f->scale, shifted);
    expect_address(decoded(code_compare_operand(reg, jump, 0)), f->base, f->index, f->scale,
                   offset);
    assert_int_equal(decoded(code_copy(jump)).target, jump->target);
    if (is_relative || f->src != REG_NONE)
        return;
    expect_address(decoded(code_compare_operand_number(jump)), f->base, f->index, f->scale, offset);
    expect_address(decoded(code_redirected(jump)), f->base, f->index, f->scale, 0);
    expect_address(decoded(code_load_redirected(reg, jump)), f->base, f->index, f->scale, 0);
    expect_address(decoded(code_add_redirected(reg, jump)), f->base, f->index, f->scale, 0);
}

static void operands_of_indirect_jumps_are_kept(void **state)
{
    (void)state;
    Random random = {3};
    for (int round = 0; round < 30000; round++) {
        uint8_t bytes[MAX_INSN_BYTES];
        random_bytes(&random, bytes, sizeof bytes);
        bytes[0] = 0x40 | (bytes[0] & 3);
        bytes[1] = 0xff;
        bytes[2] = (bytes[2] & 0xc7) | 4 << 3;
        Insn jump = {0};
        assert_true(decode(decoder, bytes, sizeof bytes, ADDRESS, &jump));
        check_operand(&jump, random_below(&random, REG_COUNT), 8 * (round % 32));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumps_reach_their_targets),
        cmocka_unit_test(plain_instructions_are_of_their_kind),
        cmocka_unit_test(every_register_is_encoded),
        cmocka_unit_test(operands_of_indirect_jumps_are_kept),
    };
    decoder = decoder_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    decoder_destroy(decoder);
    return failures;
}
