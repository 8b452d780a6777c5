// Tries every opcode, and prints one encoding of each form that the cost tables can be asked for:
//
//     mnemonic;shape;instruction set;category;bytes in hex
#include "arch/x86_64/shape.h"
#include "base/map.h"

#include <stdio.h>

typedef struct {
    ZydisDecoder decoder;
    Map seen;
} Lister;

// LLVM gives some of these short encodings costs that the general ones do not have.
static bool implies_accumulator(const ZydisDecodedInstruction *insn,
                                const ZydisDecodedOperand *operands)
{
    for (unsigned i = 0; i < insn->operand_count_visible; i++)
        if (operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operands[i].visibility == ZYDIS_OPERAND_VISIBILITY_IMPLICIT &&
            ZydisRegisterGetLargestEnclosing(insn->machine_mode, operands[i].reg.value) ==
                ZYDIS_REGISTER_RAX)
            return true;
    return false;
}

static void try_bytes(Lister *lister, const uint8_t *bytes, unsigned opcode)
{
    ZydisDecodedInstruction insn;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    Shape shape;
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&lister->decoder, bytes, 15, &insn, operands)) ||
        insn.opcode != opcode || !shape_of(&insn, operands, &shape) ||
        implies_accumulator(&insn, operands))
        return;
    uint64_t key = insn.mnemonic;
    for (const char *letter = shape.letters; *letter; letter++)
        key = key << 8 | (uint8_t)*letter;
    if ((*map_at(&lister->seen, key << 3 | strlen(shape.letters)))++)
        return;
    printf("%s;%s;%s;%s;", ZydisMnemonicGetString(insn.mnemonic), shape.letters,
           ZydisISASetGetString(insn.meta.isa_set), ZydisCategoryGetString(insn.meta.category));
    for (unsigned i = 0; i < insn.length; i++)
        printf("%02x", bytes[i]);
    printf("\n");
}

// No two operands are the same register, since that could be an idiom with a cost of its own.
static void try_opcodes(Lister *lister, const uint8_t *head, size_t size)
{
    uint8_t bytes[24];
    for (unsigned opcode = 0; opcode < 256; opcode++) {
        for (unsigned reg = 0; reg < 8; reg++) {
            uint8_t tails[][2] = {
                {0xc0 | reg << 3 | (reg == 2 ? 1 : 2), 2},
                {0x04 | reg << 3, 0x37},  // base and index
                {0x04 | reg << 3, 0xb7},  // with a scale
                {0x44 | reg << 3, 0xb7},  // and a displacement
            };
            for (size_t i = 0; i < (opcode == 0x8d ? COUNT_OF(tails) : 2); i++) {
                memset(bytes, 2, sizeof bytes);
                memcpy(bytes, head, size);
                bytes[size] = opcode;
                memcpy(bytes + size + 1, tails[i], 2);
                try_bytes(lister, bytes, opcode);
            }
        }
    }
}

static void try_legacy(Lister *lister)
{
    static const char *const prefixes[] = {"", "\x66", "\xf2", "\xf3", "\x66\xf2", "\x66\xf3"};
    static const char *const maps[] = {"", "\x0f", "\x0f\x38", "\x0f\x3a"};
    for (size_t i = 0; i < COUNT_OF(prefixes) * COUNT_OF(maps) * 2; i++) {
        char head[8];
        int size = snprintf(head, sizeof head, "%s%s%s", prefixes[i / 8], i / 4 % 2 ? "\x48" : "",
                            maps[i % 4]);
        try_opcodes(lister, (uint8_t *)head, size);
    }
}

static void try_vector(Lister *lister, bool evex)
{
    for (unsigned map = 1; map <= (evex ? 6 : 3); map++) {
        for (unsigned bits = 0; bits < (evex ? 96 : 32); bits++) {
            unsigned third = bits >> 3 & 1 ? 0 : 5;  // the register that the prefix names
            unsigned common = (bits >> 2 & 1) << 7 | (15 - third) << 3 | (bits & 3);
            unsigned length = (bits >> 4) % 3;
            unsigned mask = (bits >> 4) / 3;
            uint8_t vex[] = {0xc4, 0xe0 | map, common | length << 2};
            uint8_t wide[] = {0x62, 0xf0 | map, common | 4, length << 5 | 8 | mask};
            try_opcodes(lister, evex ? wide : vex, evex ? sizeof wide : sizeof vex);
        }
    }
}

int main(void)
{
    Lister lister = {0};
    ZydisDecoderInit(&lister.decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    try_legacy(&lister);
    try_vector(&lister, false);
    try_vector(&lister, true);
    map_deinit(&lister.seen);
    return 0;
}
