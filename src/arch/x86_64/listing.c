#include "arch/listing.h"
#include "arch/arch.h"

#include <Zydis/Zydis.h>
#include <stdio.h>

enum {
    MAX_GROWTH = 2  // of a text by mending
};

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

// Replaces `length` characters. The text has room, since the formatter is given less than all.
static void splice(char *at, size_t length, const char *with)
{
    memmove(at + strlen(with), at + length, strlen(at + length) + 1);
    for (size_t i = 0; with[i]; i++)
        at[i] = with[i];
}

// Zydis names conditions by their flags, and compilers and objdump by what was compared.
static void rename_condition(const ZydisDecodedInstruction *insn, char *mnemonic)
{
    static const char *const names[][2] = {{"z", "e"},   {"nz", "ne"}, {"nb", "ae"},
                                           {"nbe", "a"}, {"nl", "ge"}, {"nle", "g"}};
    size_t stem = insn->meta.category == ZYDIS_CATEGORY_COND_BR ? strlen("j")
                  : insn->meta.category == ZYDIS_CATEGORY_SETCC ? strlen("set")
                  : insn->meta.category == ZYDIS_CATEGORY_CMOV  ? strlen("cmov")
                                                                : 0;
    const char *condition = ZydisMnemonicGetString(insn->mnemonic) + stem;
    for (size_t i = 0; stem && i < COUNT_OF(names); i++)
        if (strcmp(condition, names[i][0]) == 0)
            splice(mnemonic + stem, strlen(condition), names[i][1]);
}

static bool has_vector_register(const ZydisDecodedInstruction *insn,
                                const ZydisDecodedOperand *operands)
{
    for (size_t i = 0; i < insn->operand_count_visible; i++)
        if (operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operands[i].reg.value >= ZYDIS_REGISTER_XMM0 &&
            operands[i].reg.value <= ZYDIS_REGISTER_ZMM31)
            return true;
    return false;
}

// The bits of a memory operand whose size no register tells, as in `div (%rdi)`; or 0.
static unsigned untold_size(const ZydisDecodedInstruction *insn,
                            const ZydisDecodedOperand *operands)
{
    ZydisInstructionCategory category = insn->meta.category;
    bool is_alone = insn->operand_count_visible == 1 &&
                    (category == ZYDIS_CATEGORY_BINARY || category == ZYDIS_CATEGORY_LOGICAL ||
                     category == ZYDIS_CATEGORY_X87_ALU);
    if (!is_alone && !strstr(ZydisMnemonicGetString(insn->mnemonic), "si2s"))
        return 0;
    const ZydisDecodedOperand *last = &operands[insn->operand_count_visible - 1];
    return last->type == ZYDIS_OPERAND_TYPE_MEMORY ? last->size : 0;
}

static const char *size_suffix(const char *name, unsigned bits)
{
    static const struct {
        const char *prefix;
        const char *by_bytes[11];
    } kinds[] = {
        {"fb", {NULL}},
        {"fi", {[2] = "s", [4] = "l", [8] = "ll"}},
        {"f", {[4] = "s", [8] = "l", [10] = "t"}},
        {"", {[1] = "b", [2] = "w", [4] = "l", [8] = "q"}},
    };
    size_t i = 0;
    while (!starts_with(name, kinds[i].prefix))
        i++;
    const char *suffix = bits / 8 < COUNT_OF(kinds->by_bytes) ? kinds[i].by_bytes[bits / 8] : NULL;
    return suffix ? suffix : "";
}

// Where the result is not the top of the stack, AT&T's `fsub` is Intel's `fsubr`, and the reverse.
static void swap_x87_direction(const ZydisDecodedInstruction *insn, char *mnemonic)
{
    bool writes_below_top =
        (insn->opcode == 0xdc || insn->opcode == 0xde) && insn->raw.modrm.mod == 3;
    if (!writes_below_top ||
        (strncmp(mnemonic, "fsub", 4) != 0 && strncmp(mnemonic, "fdiv", 4) != 0))
        return;
    bool is_reversed = mnemonic[4] == 'r';
    splice(mnemonic + 4, is_reversed, is_reversed ? "" : "r");
}

// Zydis writes `movsdq` for `movsd`, which is another instruction to most readers, and may leave
// out the star that tells `jmp *0x1234` from `jmp 0x1234`.
static void mend_att(const ZydisDecodedInstruction *insn, const ZydisDecodedOperand *operands,
                     char *mnemonic)
{
    const char *name = ZydisMnemonicGetString(insn->mnemonic);
    char *suffix = mnemonic + strlen(name);
    unsigned bits = untold_size(insn, operands);
    if (bits || has_vector_register(insn, operands))
        splice(suffix, strcspn(suffix, " "), size_suffix(name, bits));
    bool is_indirect =
        (insn->mnemonic == ZYDIS_MNEMONIC_CALL || insn->mnemonic == ZYDIS_MNEMONIC_JMP) &&
        operands->type != ZYDIS_OPERAND_TYPE_IMMEDIATE;
    if (is_indirect && strchr(suffix, ' ') && !strchr(suffix, '*'))
        splice(strrchr(suffix, ' ') + 1, 0, "*");
    swap_x87_direction(insn, mnemonic);
}

static bool write_plainly(const ZydisDecodedInstruction *insn, const ZydisDecodedOperand *operands,
                          uint64_t address, bool intel_syntax, char text[MAX_INSN_TEXT])
{
    ZydisFormatter formatter;
    init_formatter(&formatter, intel_syntax);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE,
                              intel_syntax && untold_size(insn, operands));
    return ZYAN_SUCCESS(ZydisFormatterFormatInstruction(&formatter, insn, operands,
                                                        insn->operand_count_visible, text,
                                                        MAX_INSN_TEXT - MAX_GROWTH, address, NULL));
}

void format_instruction(const uint8_t *bytes, size_t size, uint64_t address, bool intel_syntax,
                        char text[MAX_INSN_TEXT])
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisDecodedInstruction insn;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes, size, &insn, operands)) ||
        !write_plainly(&insn, operands, address, intel_syntax, text)) {
        snprintf(text, MAX_INSN_TEXT, "(bad)");
        return;
    }
    // A long no-op's operands mean nothing.
    if (insn.mnemonic == ZYDIS_MNEMONIC_NOP)
        snprintf(text, MAX_INSN_TEXT, "nop");
    char *mnemonic = strstr(text, ZydisMnemonicGetString(insn.mnemonic));
    if (mnemonic && !intel_syntax)
        mend_att(&insn, operands, mnemonic);
    if (mnemonic)
        rename_condition(&insn, mnemonic);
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

const char *register_name(unsigned bit)
{
    static const char *const flags[] = {"cf", "pf", "af", "zf", "sf", "of"};
    return bit < REG_COUNT ? ZydisRegisterGetString(ZYDIS_REGISTER_RAX + bit)
                           : flags[bit - REG_COUNT];
}
