// What only those who look at code need of the CPU.
#pragma once

#include "base/memory.h"

enum {
    MAX_INSN_TEXT = 256
};

// The text is "(bad)" if the bytes are no instruction. Jumps show their targets' addresses.
void format_instruction(const uint8_t *bytes, size_t size, uint64_t address, bool intel_syntax,
                        char text[MAX_INSN_TEXT]);

// A register or a flag, by its bit in a RegSet.
const char *register_name(unsigned bit);
// Without decoding. False only if the code has no long jump or branch to [start, end).
bool may_jump_far_into(const uint8_t *code, size_t size, uint64_t address, uint64_t start,
                       uint64_t end);
