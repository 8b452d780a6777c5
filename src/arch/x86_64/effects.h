// What an instruction reads, writes and computes, which is the same on every core.
#pragma once

#include "arch/cost.h"

#include <Zydis/Zydis.h>

typedef struct {
    ZydisDecodedInstruction insn;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

// The flags are renamed in two groups, so that `inc` need not wait for the carry.
#define PLACE_CARRY ((PlaceSet)1 << 56)
#define PLACE_OTHER_FLAGS ((PlaceSet)1 << 57)

// Empty for a register that orders nothing, such as rip.
PlaceSet place_of(ZydisRegister reg);
bool is_vector_register(const ZydisDecodedOperand *operand);
// The operand that the instruction names in memory, or NULL.
const ZydisDecodedOperand *named_memory(const Decoded *decoded);

// Fills in the places and the facts about memory, and says which stages of memory access exist.
void describe_effects(const Decoded *decoded, uint64_t address, Demand *demand);
