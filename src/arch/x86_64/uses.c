#include "arch/uses.h"

#include "arch/x86_64/effects.h"

static RegSet bit_of(const ZydisDecodedOperand *operand)
{
    bool is_register = operand->type == ZYDIS_OPERAND_TYPE_REGISTER;
    return is_register ? place_of(operand->reg.value) & REGS_GENERAL : 0;
}

static bool holds(const ZydisDecodedOperand *operand, Holders holders)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return holders.in_immediate;
    return operand->size == 64 && operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ &&
           (operand->type == ZYDIS_OPERAND_TYPE_MEMORY ? holders.in_memory
                                                       : bit_of(operand) & holders.registers);
}

static Usage usage_of_operand(const Decoded *d, const Form *form, Holders holders)
{
    const ZydisDecodedOperand *first = d->operands;
    Reg heir = bit_of(first) ? (Reg)__builtin_ctz(bit_of(first)) : REG_NONE;
    bool with_constant = form->immediate_size && !holders.in_immediate;
    if (d->insn.mnemonic == ZYDIS_MNEMONIC_PUSH)
        return (Usage){USE_STORED, REG_NONE};
    if (first->size < 64)
        return (Usage){0, REG_NONE};
    if (d->insn.mnemonic == ZYDIS_MNEMONIC_MOV || d->insn.meta.category == ZYDIS_CATEGORY_CMOV)
        return (Usage){heir == REG_NONE ? USE_STORED : 0, heir};
    switch (d->insn.mnemonic) {
    case ZYDIS_MNEMONIC_CMP:
        return (Usage){USE_COMPARED, REG_NONE};
    case ZYDIS_MNEMONIC_TEST:
        return (Usage){0, REG_NONE};
    case ZYDIS_MNEMONIC_ADD:
        return with_constant ? (Usage){USE_ALTERED, heir} : (Usage){USE_ADDED, REG_NONE};
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_NEG:
        return (Usage){with_constant ? USE_ALTERED : USE_SUBTRACTED, heir};
    default:
        return (Usage){form->writes & REGS_FLAGS ? USE_ALTERED : USE_STORED, REG_NONE};
    }
}

static Usage usage_by_operands(const Insn *insn, Holders holders)
{
    const Form *form = &insn->form;
    ZydisDecoder zydis;
    Decoded d;
    ZydisDecoderInit(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_SUCCESS(ZydisDecoderDecodeFull(&zydis, insn->bytes, form->size, &d.insn, d.operands)))
        for (unsigned i = 0; i < d.insn.operand_count_visible; i++)
            if (holds(&d.operands[i], holders))
                return usage_of_operand(&d, form, holders);
    return (Usage){0, REG_NONE};
}

Usage insn_usage(const Insn *insn, Holders holders)
{
    const Form *form = &insn->form;
    if (holders.registers & (reg_bit(form->base) | reg_bit(form->index))) {
        if (form->operation != DOES_ADDRESS)
            return (Usage){insn_has(insn, INSN_USES_MEMORY) ? USE_ACCESSED : 0, REG_NONE};
        return form->index == REG_NONE ? (Usage){USE_ALTERED, form->dst}
                                       : (Usage){USE_ADDED, REG_NONE};
    }
    // The commonest need no second decoding.
    if (form->operation == DOES_CONSTANT)
        return (Usage){0, form->dst};
    if (form->operation == DOES_MOVE)
        return (Usage){0, form->width == WORD_BYTES ? form->dst : REG_NONE};
    if (form->flow == FLOW_CALL_INDIRECT || form->flow == FLOW_JUMP_INDIRECT)
        return (Usage){USE_JUMPED_TO, REG_NONE};
    if (holders.registers & form->reads && insn_has(insn, INSN_WRITES_MEMORY) &&
        !(form->writes & REGS_FLAGS))
        return (Usage){USE_STORED, REG_NONE};
    return usage_by_operands(insn, holders);
}

bool insn_tests_order(const Insn *insn)
{
    const RegSet zero_flag = 1U << (REG_COUNT + 3);
    return insn->form.reads & REGS_FLAGS & ~zero_flag;
}
