// Registers for the code that a pass puts before a call. None is free by convention.
#pragma once

#include "rewrite/ir/copy.h"

// `reg` is dead before the op at `at`.
typedef struct {
    Reg reg;  // REG_NONE if there is none
    size_t at;
} Scratch;

// Looks among the ops that set up the call at `at` for one that overwrites a register. From there
// to the call, none stores, reads the flags or changes `inputs`. With `moves_stack`, none minds if
// more is pushed.
Scratch find_scratch(const Copy *copy, const Node *node, size_t at, RegSet inputs,
                     bool moves_stack);
// One of `choice` that the unwind row at that place can do without, or REG_NONE.
Reg pick_register(const Copy *copy, Place place, RegSet choice);
// Whether every address of the output's code fits an immediate, so that it needs no register.
bool addresses_are_numbers(const Copy *copy);
// Whether the original may read the flags that the op finds.
bool op_needs_flags(const Copy *copy, const Op *op);
