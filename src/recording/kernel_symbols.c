#include "recording/kernel_symbols.h"

#include <stdio.h>

enum {
    // The list gives no sizes, and code that was loaded since may lie in its gaps.
    MAX_FUNCTION_BYTES = 1 << 17
};

static uint32_t keep(KernelSymbols *symbols, const char *text, size_t length)
{
    uint32_t offset = (uint32_t)symbols->text.count;
    buffer_bytes(&symbols->text, text, length);
    VEC_PUSH(&symbols->text, 0);
    return offset;
}

// A line reads "ffffffffc0a01230 t ext4_map_blocks\t[ext4]".
static void add_line(KernelSymbols *symbols, const char *line)
{
    char *rest = NULL;
    KernelSymbol symbol = {.address = strtoull(line, &rest, 16)};
    if (!symbol.address || rest[0] != ' ' || !rest[1] || rest[2] != ' ')
        return;
    symbol.is_code = strchr("tTwW", rest[1]) != NULL;
    const char *name = rest + 3;
    size_t length = strcspn(name, "\t\n");
    symbol.name = keep(symbols, name, length);
    if (name[length] == '\t')
        symbol.module = keep(symbols, name + length + 1, strcspn(name + length + 1, "\n"));
    VEC_PUSH(&symbols->all, symbol);
}

static ORDER(compare_symbols, KernelSymbol, RISING(address), RISING(name));

void kernel_symbols_read(KernelSymbols *symbols, const char *path)
{
    FILE *list = fopen(path, "re");
    if (!list)
        return;
    buffer_string(&symbols->text, "[kernel]");
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, list) > 0)
        add_line(symbols, line);
    free(line);
    fclose(list);
    // Only modules come out of order.
    size_t sorted = 1;
    const KernelSymbol *all = symbols->all.items;
    while (sorted < symbols->all.count && all[sorted - 1].address <= all[sorted].address)
        sorted++;
    if (sorted < symbols->all.count)
        VEC_SORT(&symbols->all, compare_symbols);
}

static KernelSymbol *symbol_at(const KernelSymbols *symbols, uint64_t address, uint64_t *size)
{
    size_t after = VEC_LOWER_BOUND(&symbols->all, address + 1);
    if (!after)
        return NULL;
    KernelSymbol *symbol = &symbols->all.items[after - 1];
    uint64_t end = after < symbols->all.count ? symbol[1].address : UINT64_MAX;
    *size = MIN(end - symbol->address, (uint64_t)MAX_FUNCTION_BYTES);
    return symbol->is_code && address - symbol->address < *size ? symbol : NULL;
}

static const char *text_at(const KernelSymbols *symbols, uint32_t offset)
{
    return (const char *)symbols->text.items + offset;
}

uint32_t kernel_frame(KernelSymbols *symbols, Recording *recording, uint64_t address,
                      bool is_return)
{
    uint64_t *number = map_at(&symbols->frames[is_return], address);
    if (*number)
        return (uint32_t)(*number - 1);
    uint64_t size = 0;
    KernelSymbol *symbol = symbol_at(symbols, address - is_return, &size);
    uint32_t module = recording_module(recording, CODE_KERNEL,
                                       symbol ? text_at(symbols, symbol->module) : "[kernel]");
    if (symbol && !symbol->is_recorded) {
        symbol->is_recorded = true;
        recording_add_symbol(recording, module, symbol->address, size,
                             text_at(symbols, symbol->name));
    }
    *number = recording_frame(recording, module, address, is_return) + 1;
    return (uint32_t)(*number - 1);
}

const char *kernel_name_at(const KernelSymbols *symbols, uint64_t address)
{
    uint64_t size = 0;
    const KernelSymbol *symbol = symbol_at(symbols, address, &size);
    return symbol ? text_at(symbols, symbol->name) : "";
}

void kernel_symbols_deinit(KernelSymbols *symbols)
{
    VEC_FREE(&symbols->all);
    VEC_FREE(&symbols->text);
    map_deinit(&symbols->frames[false]);
    map_deinit(&symbols->frames[true]);
}
