// One function's copy as finished bytes that do not yet have an address. Functions are assembled
// apart, on several threads, and only this compact form of each is kept until all are linked.
#pragma once

#include "rewrite/ir/copy.h"

// Kinds of fixup beyond RefKind: the target is an offset in one of the function's own fragments.
enum {
    FIXUP_FRAGMENT = 64
};

typedef enum {
    FIELD_RELATIVE_32,  // adds the target, less the field's own address
    FIELD_ABSOLUTE_32,  // adds the target
    FIELD_ABSOLUTE_64,
    FIELD_FROM_PIECE_32,  // adds the target, less the piece's address
} FieldKind;

// The field already holds the addend.
typedef struct {
    uint64_t target;
    uint32_t offset;
    uint8_t kind, field;
} Fixup;

typedef struct {
    Buffer bytes;
    VEC(Fixup) fixups;
    uint64_t address;
} Piece;

// From `offset` to the next span, the code stands for the original's at `origin`: byte for byte if
// its role is ROLE_COPIED.
typedef struct {
    uint32_t offset;
    int32_t origin;         // from the function's old address
    uint16_t inlined : 13;  // as in Place
    uint16_t role : 3;
    uint16_t is_join : 1;  // as in Node
    uint16_t pushed : 15;  // as in Place, but kept only for a function with no unwind entry
} CodeSpan;

// Code in a row that runs in one function's frame: the image's own, or an inlined callee's. Each
// has an unwind entry of its own.
typedef struct {
    const Function *function;
    const Cie *cie;  // the original's, or NULL
    uint32_t offset, size;
    uint16_t inlined;  // as in Place
    Buffer cfi;
    Piece lsda;  // empty if the function has no exception table
} FrameRun;

typedef struct {
    Piece code;
    VEC(FrameRun) runs;  // they cover the code, in order
    VEC(CodeSpan) spans;
    uint32_t size, alignment;
} Fragment;

typedef struct {
    uint64_t address, base;  // as in JumpTable; for labels, `address` is the first that is mapped
    uint32_t count;          // of entries
    uint8_t kind;
    Piece piece;
} TableImage;

// Which old bytes an entry jump may cover.
typedef struct {
    uint64_t address;
    uint8_t free;        // bytes from there, up to JUMP_BYTES
    uint8_t whole[2];    // the same for a short and a near jump, up to an instruction's end
    bool ends_function;  // the free bytes run to the end, where padding may follow
} EntryRoom;

typedef struct {
    const Function *function;
    Fragment fragments[FRAGMENT_COUNT];
    VEC(TableImage) tables;
    InlinedCalls inlined;
    uint32_t entry, outer_entry;  // offsets in the hot fragment
    const Cie *cie;               // the original's, or NULL
    EntryRoom room;
    bool is_patched;
    bool takes_pointers;  // pointers to the function are to point to the copy
    uint64_t first_counter, first_site;

    // With a profile:
    Ranges executed;  // offsets in the hot fragment
    uint64_t taken_branches;
} Image;

typedef struct {
    // Keeps jumps, and the instructions that fuse with them, from touching a multiple of this. 0
    // for no such care.
    uint32_t branch_boundary;
} AssemblyOptions;

// Adds nodes to the copy where a fragment needs a landing pad of its own.
Image *assemble(Copy *copy, const AssemblyOptions *options);
void image_destroy(Image *image);

// Where the old address goes, for a call from another copy.
static inline uint64_t image_entry(const Image *image)
{
    return image->fragments[FRAGMENT_HOT].code.address + image->entry;
}

static inline uint64_t span_origin(const Image *image, const CodeSpan *span)
{
    return image->function->address + (uint64_t)(int64_t)span->origin;
}

// Appends a 32-bit or 64-bit field that holds `addend`, with its fixup.
void piece_add_field(Piece *piece, FieldKind field, uint8_t kind, uint64_t target, int64_t addend);
void piece_deinit(Piece *piece);
