#include "rewrite/emit/runtime.h"

#include <assert.h>

#define EMBED(name, file) \
    __asm__(".pushsection .rodata\n.balign 16\n" #name "_start: .incbin \"" RUNTIME_FOLDER \
            "/" file "\"\n" #name "_end:\n.popsection"); \
    extern const uint8_t name##_start[] __attribute__((visibility("hidden"))); \
    extern const uint8_t name##_end[] __attribute__((visibility("hidden")))

EMBED(counting_runtime, "runtime.elf");
EMBED(tuning_runtime, "tuning.elf");
EMBED(tracing_runtime, "trace_probes.elf");
EMBED(preload, "trace_preload.so");
EMBED(memory_preload, "trace_preload_memory.so");

static const uint8_t *const embedded[][2] = {
    [RUNTIME_COUNTING] = {counting_runtime_start, counting_runtime_end},
    [RUNTIME_TUNING] = {tuning_runtime_start, tuning_runtime_end},
    [RUNTIME_TRACING] = {tracing_runtime_start, tracing_runtime_end},
    [RUNTIME_PRELOAD] = {preload_start, preload_end},
    [RUNTIME_PRELOAD_MEMORY] = {memory_preload_start, memory_preload_end},
};

Error *runtime_load(RuntimeKind kind, Runtime *runtime)
{
    *runtime = (Runtime){0};
    const ElfFile *elf = &runtime->elf;
    const uint8_t *start = embedded[kind][0];
    const uint8_t *end = embedded[kind][1];
    TRY(elf_parse("hone's runtime", start, (uintptr_t)end - (uintptr_t)start, &runtime->elf));
    runtime->code = elf_section_bytes(elf, elf_section(elf, ".text"));
    elf_read_symbols(elf, elf_section_of_type(elf, SHT_SYMTAB), &runtime->symbols);
    return eh_frame_read(elf, &runtime->frames);
}

void runtime_deinit(Runtime *runtime)
{
    VEC_FREE(&runtime->symbols);
    eh_frame_deinit(&runtime->frames);
    elf_deinit(&runtime->elf);
}

Elf64_Sym runtime_symbol(const Runtime *runtime, const char *name)
{
    Elf64_Sym found = {0};
    VEC_EACH (symbol, &runtime->symbols)
        if (strcmp(symbol->name, name) == 0)
            found = symbol->entry;
    assert(found.st_value);
    found.st_value += (uint64_t)runtime_shift(runtime);
    return found;
}
