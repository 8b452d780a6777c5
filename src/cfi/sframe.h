// .sframe: a simpler unwind table, which gives only the CFA, the frame pointer and the return
// address. The kernel's stack walker reads nothing else.
#pragma once

#include "cfi/cfi.h"

#define SEGMENT_SFRAME 0x6474e554  // PT_GNU_SFRAME

// Writes the table `old` again for a place at `address`, with entries for those FDEs of `frames`
// that lie at `first_offset` or later. False if it is damaged, or of an unknown version.
bool sframe_extend(Cursor old, const EhFrame *frames, size_t first_offset, uint64_t address,
                   Buffer *out);
