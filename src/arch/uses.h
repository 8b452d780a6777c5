// What one instruction does with a value that may be an address.
#pragma once

#include "arch/arch.h"

enum {
    CONTEXT_PC_OFFSET = 168,  // of the interrupted pc, in what a signal handler is given
};

// Each takes the value as a whole word. What is done to a part of one is not listed.
typedef enum {
    USE_STORED = 1 << 0,
    USE_JUMPED_TO = 1 << 1,
    USE_ACCESSED = 1 << 2,  // as the base or the index of a memory operand
    USE_COMPARED = 1 << 3,
    USE_ORDERED = 1 << 4,     // compared for more than equality
    USE_ALTERED = 1 << 5,     // by a constant, or by logic
    USE_ADDED = 1 << 6,       // to another value
    USE_SUBTRACTED = 1 << 7,  // from another value, or the reverse
} Use;

// Where the value is, as one instruction sees it.
typedef struct {
    RegSet registers;
    bool in_immediate, in_memory;  // the instruction's own operands
} Holders;

typedef struct {
    uint32_t uses;  // without USE_ORDERED, which the reader of the flags decides
    Reg heir;       // gets the value, or its distance from something; or REG_NONE
} Usage;

Usage insn_usage(const Insn *insn, Holders holders);
// Whether it asks the flags which of two values is greater.
bool insn_tests_order(const Insn *insn);
