// The cost tables are keyed by mnemonic and shape. A shape has a letter for each written operand,
// in Intel's order:
//
//     b w d q x y z k   a register of 1 to 64 bytes, or a mask register
//     B W D Q X Y Z M   memory of that size, or of another
//     i                 an immediate or a branch target
//     a s c             an address that is only computed: plain, scaled, or of three parts
#pragma once

#include <Zydis/Zydis.h>
#include <stdbool.h>

typedef struct {
    char letters[ZYDIS_MAX_OPERAND_COUNT + 1];
} Shape;

// False if an operand has no letter, as x87, MMX and system registers do not.
bool shape_of(const ZydisDecodedInstruction *insn, const ZydisDecodedOperand *operands,
              Shape *shape);
