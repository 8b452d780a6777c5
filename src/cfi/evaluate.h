// Runs the expressions in unwind rules, as PLT stubs, signal frames and realigned stacks have them.
#pragma once

#include "cfi/cfi.h"

typedef struct {
    const uint64_t *columns;
    size_t column_count;
    bool (*read_word)(void *context, uint64_t address, uint64_t *word);
    void *context;
} CfiState;

// The stack starts with `cfa`. False if a read fails, or the expression is not understood.
bool cfi_evaluate(const Rule *rule, const CfiState *state, uint64_t cfa, uint64_t *result);
