// The code from runtime/, which is built into the tool and copied into its outputs.
#pragma once

#include "cfi/eh_frame.h"
#include "elf/symbols.h"

typedef struct {
    ElfFile elf;
    EhFrame frames;
    Symbols symbols;
    Cursor code;       // empty if the output needs no runtime
    uint64_t address;  // of the code in the output
} Runtime;

typedef enum {
    RUNTIME_COUNTING,
    RUNTIME_TUNING,
    RUNTIME_TRACING,
    // Whole libraries, for a traced command to preload. The second also wraps memory functions.
    RUNTIME_PRELOAD,
    RUNTIME_PRELOAD_MEMORY,
} RuntimeKind;

Error *runtime_load(RuntimeKind kind, Runtime *runtime);
void runtime_deinit(Runtime *runtime);

// The symbol, which exists, with its address in the output.
Elf64_Sym runtime_symbol(const Runtime *runtime, const char *name);

static inline int64_t runtime_shift(const Runtime *runtime)
{
    return (int64_t)(runtime->address - runtime->code.base);
}
