// What the CPU and its ABI fix about files, memory and the stack.
#pragma once

#include "base/memory.h"

#include <elf.h>

#define ARCH_NAME "x86-64"
#define ARCH_IN_SYMBOLS "x86_64"
#define MAX_ADDRESS ((uint64_t)1 << 47)

enum {
    ELF_MACHINE = EM_X86_64,

    WORD_BYTES = 8,
    CACHE_LINE_BYTES = 64,
    PAGE_BYTES = 4096,
    HUGE_PAGE_BYTES = 2 << 20,

    CALL_PUSH_BYTES = 8,  // the return address
    RED_ZONE_BYTES = 128,

    // Columns of the unwind table.
    DWARF_FRAME = 6,  // if in use, it points at its caller's, and the return address follows
    DWARF_STACK = 7,
    DWARF_RETURN_ADDRESS = 16,
    DWARF_COLUMNS = 33,  // the general registers, the return address and xmm0 to xmm15
};

// What the loader writes at a relocation's place.
typedef enum {
    RELOCATION_NONE,
    RELOCATION_RELATIVE,  // the addend, as an address in the file
    RELOCATION_RESOLVED,  // what the function at that address returns
    RELOCATION_SYMBOL,    // a symbol's address, plus the addend
    RELOCATION_SLOT,      // a symbol's address, in the GOT
    RELOCATION_OTHER,
} RelocationKind;

RelocationKind relocation_kind(uint32_t type);

// Whether a property of the GNU note marks the file as fit for shadow stacks.
bool property_allows_shadow_stack(uint32_t type, uint32_t bits);
// What a file that hone cannot read is built for, by its e_machine.
const char *foreign_machine_name(unsigned machine);
