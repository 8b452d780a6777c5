// In the large code model no operand holds an address. A register is first given a number of 64
// bits: the address itself, or in position-independent code its distance from the GOT. Watching
// those registers gives each such instruction the target that it would otherwise have had.
#pragma once

#include "program/program.h"

typedef struct {
    RegSet offsets, addresses;  // the registers that may hold one from the GOT; or an address
    uint64_t values[REG_COUNT];
} FarRegisters;

// Takes a part's instructions in order. Returns the address that this one accesses, computes or
// goes to, or 0. Branches are ignored, so that is a good guess and no proof.
uint64_t watch_far_registers(const Program *program, const Insn *insn, FarRegisters *registers);
// What that gave when the program was scanned.
uint64_t far_target(const Program *program, const Insn *insn);
