// The functions of the running kernel and its modules. Their addresses change at each boot, so a
// recording carries those that it needs.
#pragma once

#include "recording/recording.h"

typedef struct {
    uint64_t address;
    uint32_t name, module;  // offsets in `text`
    bool is_code, is_recorded;
} KernelSymbol;

// A zeroed one knows no names.
typedef struct {
    VEC(KernelSymbol) all;  // by address
    Buffer text;
    Map frames[2];  // from an address to a frame plus one, by `is_return`
} KernelSymbols;

// Reads text in the form of /proc/kallsyms. Addresses that are hidden as zeros are left out.
void kernel_symbols_read(KernelSymbols *symbols, const char *path);
// Adds the frame to the recording, with its module and symbol.
uint32_t kernel_frame(KernelSymbols *symbols, Recording *recording, uint64_t address,
                      bool is_return);
// "" if it is not known.
const char *kernel_name_at(const KernelSymbols *symbols, uint64_t address);
void kernel_symbols_deinit(KernelSymbols *symbols);
