#include "arch/listing.h"

#include <Zydis/Zydis.h>
#include <stdio.h>

static void init_formatter(ZydisFormatter *formatter, bool intel_syntax)
{
    ZydisFormatterInit(formatter,
                       intel_syntax ? ZYDIS_FORMATTER_STYLE_INTEL : ZYDIS_FORMATTER_STYLE_ATT);
    ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
    static const ZydisFormatterProperty paddings[] = {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                                                      ZYDIS_FORMATTER_PROP_DISP_PADDING,
                                                      ZYDIS_FORMATTER_PROP_IMM_PADDING};
    for (size_t i = 0; i < COUNT_OF(paddings); i++)
        ZydisFormatterSetProperty(formatter, paddings[i], ZYDIS_PADDING_DISABLED);
}

// Zydis leaves out the star that tells `jmp *0x1234` from `jmp 0x1234`.
static void mark_indirect(const ZydisDecodedInstruction *insn, const ZydisDecodedOperand *first,
                          char *text)
{
    bool is_indirect =
        (insn->mnemonic == ZYDIS_MNEMONIC_CALL || insn->mnemonic == ZYDIS_MNEMONIC_JMP) &&
        first->type != ZYDIS_OPERAND_TYPE_IMMEDIATE;
    char *operand = strrchr(text, ' ');
    if (!is_indirect || !operand || strchr(text, '*'))
        return;
    memmove(operand + 2, operand + 1, strlen(operand));
    operand[1] = '*';
}

void format_instruction(const uint8_t *bytes, size_t size, uint64_t address, bool intel_syntax,
                        char text[MAX_INSN_TEXT])
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisFormatter formatter;
    init_formatter(&formatter, intel_syntax);
    ZydisDecodedInstruction insn;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes, size, &insn, operands)) ||
        ZYAN_FAILED(ZydisFormatterFormatInstruction(&formatter, &insn, operands,
                                                    insn.operand_count_visible, text,
                                                    MAX_INSN_TEXT - 1, address, NULL)))
        snprintf(text, MAX_INSN_TEXT, "(bad)");
    else if (!intel_syntax)
        mark_indirect(&insn, operands, text);
}

bool may_jump_far_into(const uint8_t *code, size_t size, uint64_t address, uint64_t start,
                       uint64_t end)
{
    for (size_t at = 1; at + sizeof(int32_t) <= size; at++) {
        int32_t distance = 0;
        memcpy(&distance, code + at, sizeof distance);
        uint64_t target = address + at + sizeof distance + (uint64_t)(int64_t)distance;
        if (target - start < end - start &&
            (code[at - 1] == 0xe9 || (at > 1 && code[at - 2] == 0x0f && code[at - 1] >> 4 == 8)))
            return true;
    }
    return false;
}
