// Which function of the source some code belongs to. Its name does not say: static functions may
// share one, and GCC calls every lambda in a function "operator()".
#pragma once

#include "hone/hone.h"

// Zeroed if the debug information does not describe the function.
typedef struct {
    uint64_t entry;    // the same for all copies that were compiled from one unit's declaration
    const char *file;  // lasts as long as the module; NULL, with line 0, if that is not recorded
    uint32_t line;
} Definition;

// `source` is what hone_source_at gives for the address, or a call that this was inlined at. NULL
// stands for the function whose machine code is there.
Definition definition_of(const HoneModule *module, uint64_t address, const HoneSource *source);
