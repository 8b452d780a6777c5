// What code says of its stack where unwind rows do not.
#pragma once

#include "elf/decode.h"

// From the stack pointer to just above the return address, once the function at `start` has set up
// its frame. Realigning the stack, or alloca, makes the true size larger.
uint64_t frame_bytes_by_prologue(const ElfFile *elf, Decoder *decoder, uint64_t start);
// Whether a call may end at the address, as one does at every return address.
bool follows_call(const ElfFile *elf, Decoder *decoder, uint64_t address);
