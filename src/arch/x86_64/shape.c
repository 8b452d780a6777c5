#include "arch/x86_64/shape.h"

static char register_letter(ZydisRegister reg)
{
    static const char letters[ZYDIS_REGCLASS_MAX_VALUE + 1] = {
        [ZYDIS_REGCLASS_GPR8] = 'b',  [ZYDIS_REGCLASS_GPR16] = 'w', [ZYDIS_REGCLASS_GPR32] = 'd',
        [ZYDIS_REGCLASS_GPR64] = 'q', [ZYDIS_REGCLASS_XMM] = 'x',   [ZYDIS_REGCLASS_YMM] = 'y',
        [ZYDIS_REGCLASS_ZMM] = 'z',   [ZYDIS_REGCLASS_MASK] = 'k',
    };
    return letters[ZydisRegisterGetClass(reg)];
}

static char memory_letter(const ZydisDecodedInstruction *insn, const ZydisDecodedOperand *operand)
{
    const ZydisDecodedOperandMem *mem = &operand->mem;
    if (mem->type == ZYDIS_MEMOP_TYPE_AGEN) {
        if (mem->base && mem->index && mem->disp.has_displacement)
            return 'c';
        return mem->scale > 1 ? 's' : 'a';
    }
    // An operand that is broadcast as it is loaded costs what a whole vector would.
    bool broadcast = insn->avx.broadcast.mode && !insn->avx.broadcast.is_static;
    unsigned bits = broadcast ? insn->avx.vector_length : operand->size;
    for (unsigned i = 0; i < 7; i++)
        if (bits == 8U << i)
            return "BWDQXYZ"[i];
    return 'M';
}

bool shape_of(const ZydisDecodedInstruction *insn, const ZydisDecodedOperand *operands,
              Shape *shape)
{
    *shape = (Shape){{0}};
    char *next = shape->letters;
    for (unsigned i = 0; i < insn->operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &operands[i];
        if (operand->encoding == ZYDIS_OPERAND_ENCODING_MASK)
            continue;
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            *next = register_letter(operand->reg.value);
        else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            *next = memory_letter(insn, operand);
        else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
            *next = 'i';
        if (!*next++)
            return false;
    }
    // Long nops are written with operands that mean nothing.
    if (insn->mnemonic == ZYDIS_MNEMONIC_NOP)
        shape->letters[0] = 0;
    return true;
}
