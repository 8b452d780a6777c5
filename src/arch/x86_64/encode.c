#include "arch/encode.h"
#include "base/buffer.h"

enum {
    REX = 0x40,
    REX_WIDE = 0x48,
    PREFIX_16_BITS = 0x66,
    PREFIX_LOCK = 0xf0,
    PREFIX_NOTRACK = 0x3e,
    OPCODE_ADD = 0x03,
    OPCODE_SUB = 0x2b,
    OPCODE_CMP = 0x3b,
    OPCODE_MOVSXD = 0x63,
    OPCODE_MULTIPLY = 0x6b,
    OPCODE_SHIFT = 0xc1,
    OPCODE_STORE = 0x89,
    OPCODE_LOAD = 0x8b,
    OPCODE_LEA = 0x8d,
    OPCODE_GROUP_5 = 0xff,
    // What the register field selects in group 5.
    GROUP_INC = 0,
    GROUP_DEC = 1,
    GROUP_CALL = 2,
    GROUP_JMP = 4,
    GROUP_PUSH = 6,
};

// The r/m side of an instruction: a register, or memory.
typedef struct {
    bool is_register, is_pc_relative, is_field;
    Reg base, index;
    uint8_t scale;
    int32_t displacement;
} Operand;

static Operand in_register(Reg reg)
{
    return (Operand){.is_register = true, .base = reg, .index = REG_NONE};
}

static Operand in_memory(Reg base, Reg index, uint8_t scale, int32_t displacement)
{
    return (Operand){.base = base, .index = index, .scale = scale, .displacement = displacement};
}

static Operand at_field(void)
{
    return (Operand){.is_pc_relative = true, .is_field = true, .base = REG_NONE, .index = REG_NONE};
}

static Operand operand_of(const Insn *insn, int32_t pushed)
{
    const Form *form = &insn->form;
    if (!insn_has(insn, INSN_USES_MEMORY))
        return in_register(form->src);
    if (insn_has(insn, INSN_PC_RELATIVE))
        return at_field();
    int64_t displacement = insn_displacement(insn) + (form->base == REG_STACK ? pushed : 0);
    return in_memory(form->base, form->index, form->scale, (int32_t)displacement);
}

static Operand redirected(const Insn *insn)
{
    Operand operand = operand_of(insn, 0);
    operand.is_field = true;
    operand.displacement = 0;
    return operand;
}

static void put(Code *code, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        code->bytes[code->size++] = (uint8_t)(value >> 8 * i);
}

static void put_field(Code *code)
{
    code->field_at = code->size;
    put(code, 0, 4);
}

static Code with_bytes(uint64_t bytes, unsigned size)
{
    Code code = {0};
    put(&code, bytes, size);
    return code;
}

static unsigned high_bit(Reg reg)
{
    return reg != REG_NONE && reg >= 8;
}

static void put_memory(Code *code, unsigned reg, Operand at)
{
    unsigned size = 4;
    if (at.base != REG_NONE && !at.is_field && fits_int8(at.displacement))
        size = at.displacement == 0 && (at.base & 7) != 5 ? 0 : 1;
    unsigned mode = at.base == REG_NONE || size == 0 ? 0 : size == 1 ? 1 : 2;
    unsigned base = at.base == REG_NONE ? 5 : at.base & 7;
    bool indexed = at.index != REG_NONE;
    if (at.is_pc_relative || (!indexed && at.base != REG_NONE && base != 4)) {
        put(code, mode << 6 | reg << 3 | base, 1);
    } else {
        put(code, mode << 6 | reg << 3 | 4, 1);
        put(code, (indexed ? __builtin_ctz(at.scale) << 6 | (at.index & 7) << 3 : 4 << 3) | base,
            1);
    }
    if (at.is_field)
        put_field(code);
    else
        put(code, (uint32_t)at.displacement, size);
}

static Code assemble(uint8_t prefix, uint8_t rex, unsigned opcode, Reg reg, Operand operand)
{
    Code code = with_bytes(prefix, prefix != 0);
    rex |= high_bit(reg) << 2 | high_bit(operand.index) << 1 | high_bit(operand.base);
    put(&code, rex, rex != REX);
    put(&code, opcode >> 8, opcode > 0xff);
    put(&code, opcode, 1);
    if (operand.is_register)
        put(&code, 0xc0 | (reg & 7) << 3 | (operand.base & 7), 1);
    else
        put_memory(&code, reg & 7, operand);
    return code;
}

static Code pushing(Code code, int32_t bytes)
{
    code.pushes = (int16_t)bytes;
    return code;
}

Code code_copy(const Insn *insn)
{
    Code code = {.size = insn->form.size};
    memcpy(code.bytes, insn->bytes, code.size);
    if (insn_has(insn, INSN_PC_RELATIVE))
        code.field_at = insn->form.displacement_at;
    return code;
}

void retarget_operand(const Insn *insn, uint64_t target, uint8_t *bytes)
{
    store_uint(bytes + insn->form.displacement_at, target - insn_end(insn), 4);
}

Code code_call(void)
{
    Code code = with_bytes(0xe8, 1);
    put_field(&code);
    return code;
}

Code code_call_through(void)
{
    return assemble(0, REX, OPCODE_GROUP_5, GROUP_CALL, at_field());
}

Code code_jump_through(void)
{
    return assemble(0, REX, OPCODE_GROUP_5, GROUP_JMP, at_field());
}

static Code with_distance(Code code, bool is_short, int32_t distance)
{
    code.field_at = is_short ? 0 : code.size;
    put(&code, (uint32_t)distance, is_short ? 1 : 4);
    return code;
}

Code code_jump(bool is_short, int32_t distance)
{
    return with_distance(with_bytes(is_short ? 0xeb : 0xe9, 1), is_short, distance);
}

Code code_branch(uint8_t condition, bool is_short, int32_t distance)
{
    Code code = is_short ? with_bytes(0x70 | condition, 1) : with_bytes(0x800f | condition << 8, 2);
    return with_distance(code, is_short, distance);
}

Code code_rigid_branch(const Insn *insn, int32_t distance)
{
    Code code = code_copy(insn);
    code.size = insn->form.immediate_at;
    put(&code, (uint32_t)distance, insn->form.immediate_size);
    return code;
}

Code code_jump_to_register(Reg reg, bool untracked)
{
    return assemble(untracked ? PREFIX_NOTRACK : 0, REX, OPCODE_GROUP_5, GROUP_JMP,
                    in_register(reg));
}

Code code_untracked(Code jump)
{
    if (jump.bytes[0] == PREFIX_NOTRACK || jump.size == MAX_INSN_BYTES)
        return jump;
    memmove(jump.bytes + 1, jump.bytes, jump.size++);
    jump.bytes[0] = PREFIX_NOTRACK;
    jump.field_at += jump.field_at != 0;
    return jump;
}

Code code_landing(void)
{
    return with_bytes(0xfa1e0ff3, 4);
}

Code code_trap(void)
{
    return with_bytes(TRAP_BYTE, 1);
}

Code code_nop(unsigned size)
{
    // The forms that both makers recommend, as little-endian numbers.
    static const uint64_t nops[] = {0,        0x90,       0x9066,   0x1f0f,  0x401f0f,
                                    0x441f0f, 0x441f0f66, 0x801f0f, 0x841f0f};
    size = MIN(size, 11);
    Code code = with_bytes(0x666666, size > 8 ? size - 8 : 0);
    put(&code, nops[MIN(size, 8)], MIN(size, 8));
    return code;
}

Code code_grow_stack(int32_t bytes)
{
    Operand lower = in_memory(REG_STACK, REG_NONE, 0, -bytes);
    return pushing(assemble(0, REX_WIDE, OPCODE_LEA, REG_STACK, lower), bytes);
}

static Code with_register(uint8_t opcode, Reg reg)
{
    Code code = with_bytes(REX | 1, high_bit(reg));
    put(&code, opcode | (reg & 7), 1);
    return code;
}

Code code_push(Reg reg)
{
    return pushing(with_register(0x50, reg), WORD_BYTES);
}

Code code_pop(Reg reg)
{
    return pushing(with_register(0x58, reg), -WORD_BYTES);
}

Code code_push_flags(void)
{
    return pushing(with_bytes(0x9c, 1), WORD_BYTES);
}

Code code_pop_flags(void)
{
    return pushing(with_bytes(0x9d, 1), -WORD_BYTES);
}

Code code_push_number(void)
{
    Code code = with_bytes(0x68, 1);
    put_field(&code);
    code.is_absolute = true;
    return pushing(code, WORD_BYTES);
}

Code code_load_stack(Reg reg, int32_t offset)
{
    return assemble(0, REX_WIDE, OPCODE_LOAD, reg, in_memory(REG_STACK, REG_NONE, 0, offset));
}

Code code_store_stack(Reg reg, int32_t offset)
{
    return assemble(0, REX_WIDE, OPCODE_STORE, reg, in_memory(REG_STACK, REG_NONE, 0, offset));
}

Code code_load_number(Reg reg, int32_t number)
{
    Code code = assemble(0, REX_WIDE, 0xc7, 0, in_register(reg));
    put(&code, (uint32_t)number, 4);
    return code;
}

Code code_load_address(Reg reg)
{
    return assemble(0, REX_WIDE, OPCODE_LEA, reg, at_field());
}

Code code_move(Reg reg, Reg other)
{
    return assemble(0, REX_WIDE, OPCODE_LOAD, reg, in_register(other));
}

Code code_prefetch(Reg address)
{
    return assemble(0, REX, 0x0f18, 1, in_memory(address, REG_NONE, 0, 0));
}

Code code_add_quietly(Reg reg, Reg other, int8_t number)
{
    return assemble(0, REX_WIDE, OPCODE_LEA, reg, in_memory(reg, other, 1, number));
}

Code code_load_offset(Reg reg, Reg table, Reg index)
{
    return assemble(0, REX_WIDE, OPCODE_MOVSXD, reg, in_memory(table, index, 4, 0));
}

Code code_increment_atomically(void)
{
    return assemble(PREFIX_LOCK, REX_WIDE, OPCODE_GROUP_5, GROUP_INC, at_field());
}

Code code_decrement(void)
{
    return assemble(0, REX_WIDE, OPCODE_GROUP_5, GROUP_DEC, at_field());
}

Code code_step_word(Reg reg, bool is_down)
{
    Operand word = in_memory(reg, REG_NONE, 0, 0);
    word.is_field = true;
    Code code = assemble(0, REX_WIDE, OPCODE_GROUP_5, is_down ? GROUP_DEC : GROUP_INC, word);
    code.is_absolute = true;
    return code;
}

Code code_hash_stack(Reg reg, int8_t factor, uint8_t shift, int32_t mask)
{
    Code code = assemble(0, REX, OPCODE_MULTIPLY, reg, in_register(REG_STACK));
    put(&code, (uint8_t)factor, 1);
    put(&code, REX | 1, high_bit(reg));
    put(&code, OPCODE_SHIFT | (0xe8 | (reg & 7)) << 8 | shift << 16, 3);  // shr
    put(&code, REX | 1, high_bit(reg));
    put(&code, 0x81 | (0xe0 | (reg & 7)) << 8, 2);  // and
    put(&code, (uint32_t)mask, 4);
    return code;
}

bool decode_stack_hash(const uint8_t *bytes, size_t size, uint64_t address, Insn *insn)
{
    bool is_high = size && bytes[0] == (REX | 4);
    const uint8_t length = 12 + 3 * is_high;
    const uint8_t *multiply = bytes + is_high;
    if (size < length || multiply[0] != OPCODE_MULTIPLY)
        return false;
    const uint8_t *shift = multiply + 3 + is_high;
    const uint8_t *mask = shift + 3 + is_high;
    Reg low = multiply[1] >> 3 & 7;
    if (multiply[1] != (0xc0 | low << 3 | REG_STACK) || shift[0] != OPCODE_SHIFT ||
        shift[1] != (0xe8 | low) || mask[0] != 0x81 || mask[1] != (0xe0 | low) || mask[5] >> 7 ||
        (is_high && (shift[-1] != (REX | 1) || mask[-1] != (REX | 1))))
        return false;
    Reg reg = low | is_high << 3;
    RegSet written = reg_bit(reg) | REGS_FLAGS;
    *insn =
        (Insn){address,
               0,
               bytes,
               {reg_bit(REG_STACK), written, written, INSN_INTEGER, length, .operation = DOES_MASK,
                .width = 4, reg, REG_NONE, REG_NONE, REG_NONE, .immediate_at = length - 4, 4}};
    return true;
}

Code code_toggle_by_word(Reg reg)
{
    return assemble(0, REX_WIDE, 0x33, reg, at_field());  // xor
}

Code code_test_flag(void)
{
    Code code = assemble(PREFIX_16_BITS, REX, 0x83, 7, at_field());
    put(&code, 0, 1);
    return code;
}

Code code_subtract(Reg reg, Reg other)
{
    return assemble(0, REX_WIDE, OPCODE_SUB, reg, in_register(other));
}

Code code_compare_number(Reg reg, int32_t number)
{
    bool small = fits_int8(number);
    Code code = assemble(0, REX_WIDE, small ? 0x83 : 0x81, 7, in_register(reg));
    put(&code, (uint32_t)number, small ? 1 : 4);
    return code;
}

void code_test_shadow_stack(Reg scratch, Code three[3])
{
    three[0] = assemble(0, REX, 0x33, scratch, in_register(scratch));      // xor
    three[1] = assemble(0xf3, REX_WIDE, 0x0f1e, 1, in_register(scratch));  // rdssp
    three[2] = code_compare_number(scratch, 0);
}

Code code_call_operand(const Insn *insn)
{
    return assemble(0, REX, OPCODE_GROUP_5, GROUP_CALL, operand_of(insn, 0));
}

Code code_push_operand(const Insn *insn, int32_t pushed)
{
    return pushing(assemble(0, REX, OPCODE_GROUP_5, GROUP_PUSH, operand_of(insn, pushed)),
                   WORD_BYTES);
}

Code code_load_operand(Reg reg, const Insn *insn, int32_t pushed)
{
    return assemble(0, REX_WIDE, OPCODE_LOAD, reg, operand_of(insn, pushed));
}

Code code_compare_operand(Reg reg, const Insn *insn, int32_t pushed)
{
    return assemble(0, REX_WIDE, OPCODE_CMP, reg, operand_of(insn, pushed));
}

Code code_compare_operand_number(const Insn *insn)
{
    Code code = assemble(0, REX_WIDE, 0x81, 7, operand_of(insn, 0));
    put_field(&code);
    code.is_absolute = true;
    return code;
}

Code code_redirected(const Insn *insn)
{
    const Form *form = &insn->form;
    if (form->flow == FLOW_JUMP_INDIRECT)
        return assemble(insn_has(insn, INSN_UNTRACKED) ? PREFIX_NOTRACK : 0, REX, OPCODE_GROUP_5,
                        GROUP_JMP, redirected(insn));
    if (form->operation == DOES_MOVE_SIGNED)
        return assemble(0, REX_WIDE, OPCODE_MOVSXD, form->dst, redirected(insn));
    return assemble(0, form->width == 8 ? REX_WIDE : REX, OPCODE_LOAD, form->dst, redirected(insn));
}

Code code_load_redirected(Reg reg, const Insn *insn)
{
    return assemble(0, REX_WIDE, OPCODE_LOAD, reg, redirected(insn));
}

Code code_add_redirected(Reg reg, const Insn *insn)
{
    return assemble(0, REX_WIDE, OPCODE_ADD, reg, redirected(insn));
}
