// The instruction at an address of a file.
#pragma once

#include "arch/arch.h"
#include "elf/elf.h"

static inline bool elf_decode(const ElfFile *elf, Decoder *decoder, uint64_t address, Insn *insn)
{
    Cursor in = elf_bytes_at(elf, address);
    return in.size && decode(decoder, in.data, in.size, address, insn);
}
