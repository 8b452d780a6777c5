// The encoded pointers of unwind and exception tables.
#pragma once

#include "base/cursor.h"

#include <dwarf.h>

enum {
    POINTER_FORMAT_MASK = 0x0f,
    POINTER_BASE_MASK = 0x70,
    // What hone writes.
    POINTER_RELATIVE_32 = DW_EH_PE_pcrel | DW_EH_PE_sdata4,
};

// The address that the field holds, before any indirection; a zero field is a null pointer.
// An encoding that is neither absolute nor relative to the field fails the cursor.
uint64_t read_pointer(Cursor *in, uint8_t encoding);
// 0 for an encoding of no fixed size.
unsigned pointer_size(uint8_t encoding);

static inline bool pointer_is_relative(uint8_t encoding)
{
    return (encoding & POINTER_BASE_MASK) == DW_EH_PE_pcrel;
}
