// For each address of the original's code, the places in the output that stand for it: the old
// bytes themselves, and any number of copies.
#pragma once

#include "rewrite/emit/output.h"

typedef enum {
    // At the old addresses.
    STRETCH_KEPT = 1 << 0,      // has no copy
    STRETCH_BYPASSED = 1 << 1,  // an old body that is not expected to run
    STRETCH_FALLBACK = 1 << 2,  // one that is: it has no entry jump, or its copy may jump to it
    STRETCH_ENTRY = 1 << 3,     // on the way from an old entry to the copy
    // In a copy.
    STRETCH_COPY = 1 << 4,
    STRETCH_LEAD_IN = 1 << 5,  // inserted before the instruction that it stands for
    // Jumps and padding. Like a compiler's, they count towards the line and the scope of the
    // stretch before them, as its tail. But the registers are those of the place they lead to.
    STRETCH_GLUE = 1 << 6,

    STRETCHES_OF_STATE = (1 << 7) - 1,
    STRETCHES_OF_SOURCE = STRETCHES_OF_STATE & ~STRETCH_GLUE,
} StretchKind;

typedef struct {
    uint64_t reach;  // the highest old end so far in the list
    uint64_t origin, address;
    uint32_t size, tail;
    uint32_t instance;  // 0, or the number of the inlined body that it is in
    uint8_t kind;
    bool is_exact;        // byte for byte; otherwise all of it stands for `origin`
    uint8_t origin_size;  // of the instruction, if it is not exact but a copy
} Stretch;

typedef VEC(Stretch) Stretches;

// One inlined body. It has a frame, so it is described as a function of its own.
typedef struct {
    uint64_t callee;
    uint32_t number;
} Instance;

typedef struct {
    const Output *output;
    Decoder *decoder;
    Stretches old, copied;    // by origin
    VEC(Instance) instances;  // by callee
} AddressMap;

typedef struct {
    uint64_t start, end;
    uint64_t origin;  // of `start`
    const Stretch *stretch;
} Mapped;

typedef VEC(Mapped) MappedRanges;

void address_map_init(AddressMap *map, const Output *output);
void address_map_deinit(AddressMap *map);

// Appends what stands for `old` in stretches of the given kinds: old addresses, then copies, each
// by origin. Tails are included unless glue is asked for.
void map_range(const AddressMap *map, Range old, unsigned kinds, MappedRanges *out);
// The same within one instance, or none.
void map_instance_range(const AddressMap *map, Range old, unsigned kinds, uint32_t instance,
                        MappedRanges *out);
// Sorts by address and joins neighbours.
void join_mapped(MappedRanges *ranges);
// Where the copy is when the original is about to run `address`. That address if its function has
// no copy; 0 if the copy never gets there.
uint64_t map_point(const AddressMap *map, uint64_t address, uint32_t instance);
// Appends the addresses that follow the copies of the call, or tail call, that ends at `address`.
void map_return(const AddressMap *map, uint64_t address, uint32_t instance, U64Vec *out);

// Linkers leave the debug information of discarded code in place, with an address such as 0.
static inline bool map_is_code(const AddressMap *map, uint64_t address)
{
    return program_code_at(map->output->program, address) != NULL;
}
