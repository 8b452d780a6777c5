// The kernel's frames in a perf.data. The file holds no symbols, so they have names only if it was
// recorded on the kernel that is running now.
#pragma once

#include "recording/kernel_symbols.h"
#include "recording/perf/file.h"
#include "recording/spaces.h"

typedef struct {
    const PerfFile *file;
    Recording *recording;
    Space modules;  // a mapping's module is an index in `names`
    StringVec names;
    char *anchor;  // a symbol, such as _text, whose address the file gives
    uint64_t anchor_address;
    Cursor build_id;
    bool is_checked, is_running;
    uint64_t shift;  // from the file's addresses to those of this boot
    KernelSymbols symbols;
} PerfKernel;

// Follows an EVENT_MAP of the kernel or one of its modules.
void perf_kernel_map(PerfKernel *kernel, const Event *event);
uint32_t perf_kernel_frame(PerfKernel *kernel, uint64_t address, bool is_return);
void perf_kernel_deinit(PerfKernel *kernel);
