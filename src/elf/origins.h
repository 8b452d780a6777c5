// An optimized file says, in a section of its own, which of the original's code each piece of its
// new code stands for. So its samples serve for the next round. docs/formats.md has the format.
#pragma once

#include "base/buffer.h"
#include "base/hash.h"
#include "elf/elf.h"

#define ORIGINS_SECTION ".hone.origins"

// It lasts until the next one.
typedef struct {
    uint64_t address;
    uint64_t origin;  // 0 for code that stands for nothing
} OriginRun;

typedef VEC(OriginRun) OriginRuns;  // by address

void record_origins(const OriginRuns *runs, Hash original, Buffer *record);
// False unless the file has such a section, and was made from that original.
bool read_origins(const ElfFile *elf, Hash original, OriginRuns *runs);
// 0 if there is none. Within an inserted instruction, it may be a few bytes late.
uint64_t find_origin(const OriginRuns *runs, uint64_t address);
