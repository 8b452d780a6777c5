// A rewritten file begins with all the bytes of its original, a few of them overwritten, and keeps
// those few in a section of its own. So the original can be had back bit for bit.
#pragma once

#include "base/buffer.h"
#include "elf/elf.h"

#define ORIGINAL_SECTION ".hone.original"

// `rewritten` is at least `size` long. Its ELF header may still change.
void record_original(const uint8_t *original, size_t size, const uint8_t *rewritten,
                     Buffer *record);

// Whether hone wrote the file, even if it has been stripped since.
bool is_rewritten(const ElfFile *elf);
Error *recover_original(const ElfFile *elf, Buffer *original);
