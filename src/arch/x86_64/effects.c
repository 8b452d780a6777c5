#include "arch/x86_64/effects.h"

enum {
    FIRST_VECTOR_PLACE = 16,
    FIRST_MASK_PLACE = 48,
};

static Reg general_register(ZydisRegister reg)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    bool general = ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64;
    return general ? (Reg)ZydisRegisterGetId(whole) : REG_NONE;
}

static bool is_vector_class(ZydisRegisterClass kind)
{
    return kind == ZYDIS_REGCLASS_XMM || kind == ZYDIS_REGCLASS_YMM || kind == ZYDIS_REGCLASS_ZMM;
}

PlaceSet place_of(ZydisRegister reg)
{
    ZydisRegisterClass kind = ZydisRegisterGetClass(reg);
    if (is_vector_class(kind))
        return (PlaceSet)1 << (FIRST_VECTOR_PLACE + ZydisRegisterGetId(reg));
    if (kind == ZYDIS_REGCLASS_MASK)
        return (PlaceSet)1 << (FIRST_MASK_PLACE + ZydisRegisterGetId(reg));
    return reg_bit(general_register(reg));
}

bool is_vector_register(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
           is_vector_class(ZydisRegisterGetClass(operand->reg.value));
}

const ZydisDecodedOperand *named_memory(const Decoded *decoded)
{
    for (unsigned i = 0; i < decoded->insn.operand_count_visible; i++)
        if (decoded->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            return &decoded->operands[i];
    return NULL;
}

// A write to part of a register is merged with the rest, and so waits for it.
static bool keeps_the_rest(const Decoded *decoded, const ZydisDecodedOperand *operand)
{
    if (operand->actions & ZYDIS_OPERAND_ACTION_CONDWRITE)
        return true;
    if (!is_vector_register(operand))
        return general_register(operand->reg.value) != REG_NONE && operand->size < 32;
    switch (decoded->insn.mnemonic) {
    case ZYDIS_MNEMONIC_MOVD:
    case ZYDIS_MNEMONIC_MOVQ:
    case ZYDIS_MNEMONIC_CVTPD2PS:
    case ZYDIS_MNEMONIC_CVTPD2DQ:
    case ZYDIS_MNEMONIC_CVTTPD2DQ:
        return false;
    case ZYDIS_MNEMONIC_MOVSS:
    case ZYDIS_MNEMONIC_MOVSD:
        return !named_memory(decoded);
    default:
        return decoded->insn.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY && operand->size < 128;
    }
}

static void add_register(const Decoded *decoded, const ZydisDecodedOperand *operand, Demand *demand)
{
    ZydisRegister reg = operand->reg.value;
    bool no_mask = operand->encoding == ZYDIS_OPERAND_ENCODING_MASK && reg == ZYDIS_REGISTER_K0;
    // Pushes and pops move the stack pointer in the front end.
    bool stepped =
        reg == ZYDIS_REGISTER_RSP && operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN;
    if (no_mask || stepped)
        return;
    bool written = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
    if (written)
        demand->writes |= place_of(reg);
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ||
        (written && keeps_the_rest(decoded, operand)))
        demand->reads |= place_of(reg);
    demand->is_vector |= is_vector_register(operand);
}

static Sum address_of(const Decoded *decoded, const ZydisDecodedOperandMem *mem, uint64_t address)
{
    Sum sum = {mem->disp.value,
               {1, mem->scale},
               {general_register(mem->base), general_register(mem->index)}};
    if (mem->base == ZYDIS_REGISTER_RIP)
        sum.constant += (int64_t)(address + decoded->insn.length);
    // Thread-local data lies apart from everything else.
    if (mem->segment == ZYDIS_REGISTER_FS || mem->segment == ZYDIS_REGISTER_GS)
        sum.constant = (int64_t)((uint64_t)sum.constant + ((uint64_t)mem->segment << 48));
    return sum;
}

static void add_memory(const Decoded *decoded, const ZydisDecodedOperand *operand, uint64_t address,
                       Demand *demand)
{
    const ZydisDecodedOperandMem *mem = &operand->mem;
    PlaceSet places = place_of(mem->base) | place_of(mem->index);
    if (mem->type == ZYDIS_MEMOP_TYPE_AGEN) {
        demand->reads |= places;
        return;
    }
    bool stores = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
    demand->load.exists |= (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    demand->store.exists |= stores;
    demand->address_reads |= places;
    demand->scattered |= mem->type == ZYDIS_MEMOP_TYPE_VSIB || demand->access_size;
    demand->access_size = (uint8_t)MAX(1, MIN(operand->size / 8, CACHE_LINE_BYTES));
    demand->address = address_of(decoded, mem, address);
    if (operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN && mem->base == ZYDIS_REGISTER_RSP) {
        demand->stack_step = (int8_t)(stores ? -demand->access_size : demand->access_size);
        demand->address.constant = MIN(demand->stack_step, 0);
    }
}

static PlaceSet flag_places(ZydisAccessedFlagsMask flags)
{
    ZydisAccessedFlagsMask others = ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_AF | ZYDIS_CPUFLAG_ZF |
                                    ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_OF;
    return (flags & ZYDIS_CPUFLAG_CF ? PLACE_CARRY : 0) | (flags & others ? PLACE_OTHER_FLAGS : 0);
}

static bool add_term(Sum *sum, unsigned slot, const ZydisDecodedOperand *operand, int64_t factor)
{
    sum->factors[slot] = factor;
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        sum->constant = (int64_t)((uint64_t)factor * operand->imm.value.u);
    else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        sum->regs[slot] = REG_LOADED;
    else
        sum->regs[slot] = general_register(operand->reg.value);
    return operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE || operand->size >= 32;
}

// The arithmetic that addresses are made with. Indexes are taken not to overflow 32 bits.
static bool find_result(const Decoded *decoded, uint64_t address, Sum *sum)
{
    const ZydisDecodedOperand *operands = decoded->operands;
    const ZydisDecodedOperand *last = &operands[MAX(decoded->insn.operand_count_visible, 1) - 1];
    bool immediate = last->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    *sum = (Sum){.regs = {REG_NONE, REG_NONE}};
    switch (decoded->insn.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD:
        return operands[0].size >= 32 && add_term(sum, 0, last, 1);
    case ZYDIS_MNEMONIC_PUSH:
    case ZYDIS_MNEMONIC_CDQE:
        return add_term(sum, 0, last, 1);
    case ZYDIS_MNEMONIC_POP:
        *sum = (Sum){0, {1}, {REG_LOADED, REG_NONE}};
        return true;
    case ZYDIS_MNEMONIC_LEA:
        *sum = address_of(decoded, &last->mem, address);
        return true;
    case ZYDIS_MNEMONIC_ADD:
        return add_term(sum, 0, operands, 1) && add_term(sum, 1, last, 1);
    case ZYDIS_MNEMONIC_SUB:
        return add_term(sum, 0, operands, 1) && add_term(sum, 1, last, -1);
    case ZYDIS_MNEMONIC_XOR:
        return last->type == ZYDIS_OPERAND_TYPE_REGISTER &&
               operands->type == ZYDIS_OPERAND_TYPE_REGISTER &&
               last->reg.value == operands->reg.value;
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
        sum->constant = decoded->insn.mnemonic == ZYDIS_MNEMONIC_INC ? 1 : -1;
        return add_term(sum, 0, operands, 1);
    case ZYDIS_MNEMONIC_NEG:
        return add_term(sum, 0, operands, -1);
    case ZYDIS_MNEMONIC_SHL:
        return immediate && add_term(sum, 0, operands, (int64_t)(1ULL << (last->imm.value.u & 63)));
    case ZYDIS_MNEMONIC_IMUL:
        return immediate && add_term(sum, 0, &operands[1], last->imm.value.s);
    default:
        return false;
    }
}

void describe_effects(const Decoded *decoded, uint64_t address, Demand *demand)
{
    if (decoded->insn.mnemonic == ZYDIS_MNEMONIC_NOP)
        return;
    for (unsigned i = 0; i < decoded->insn.operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            add_register(decoded, operand, demand);
        else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            add_memory(decoded, operand, address, demand);
    }
    const ZydisAccessedFlags *flags = decoded->insn.cpu_flags;
    if (flags) {
        demand->reads |= flag_places(flags->tested);
        demand->writes |=
            flag_places(flags->modified | flags->set_0 | flags->set_1 | flags->undefined);
    }
    demand->store_address.exists = demand->store.exists;
    demand->has_result = find_result(decoded, address, &demand->result);
}
