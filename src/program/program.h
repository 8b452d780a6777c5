// What is known of a whole file: where its functions are, and what refers into them. It comes from
// one scan and is read-only afterwards. Blocks and edges are found per function: see cfg.h.
#pragma once

#include "base/bitmap.h"
#include "cfi/cfi.h"
#include "elf/debug_file.h"
#include "elf/decode.h"
#include "elf/relocations.h"
#include "program/skip.h"

typedef enum {
    // How its first address is reached.
    PART_CALLED = 1 << 0,
    PART_ADDRESS_TAKEN = 1 << 1,
    PART_EXPORTED = 1 << 2,
    PART_PINNED = 1 << 12,    // by something that is not understood well enough to be changed
    PART_MEASURED = 1 << 14,  // an address of it is a key or a bound for a pc, or a way in

    PART_ADDRESS_USED = 1 << 17,  // code takes it for more than to test it for equality
    // What it does.
    PART_RETURNS = 1 << 3,
    PART_FALLS_OFF = 1 << 4,  // control may run past its end
    PART_JUMPS_INDIRECTLY = 1 << 5,
    PART_READS_FLAGS = 1 << 6,    // that its caller set
    PART_RETURNS_FLAGS = 1 << 7,  // that its caller reads
    PART_GETS_FLAGS = 1 << 15,    // reads those of a callee that is not known
    PART_CALLS_PROFILER =
        1 << 16,  // mcount or its like, which needs a real call; on the entry's part

    // What it is.
    PART_STUBS = 1 << 8,
    PART_IRREGULAR = 1 << 9,  // decoding it from start to end does not give its instructions
    PART_OVERLAPPED = 1 << 10,
    PART_WORKS_ON_RETURN = 1 << 11,  // treats its return address as data
    PART_OLD_BODY = 1 << 13,         // in an outline: of a function that hone has copied
} PartMark;

// A range of code with one unwind entry: a function, or a piece that the compiler split off.
typedef struct {
    uint64_t start, end;
    const Fde *fde;        // NULL if it has none
    uint64_t last_callee;  // if it ends with a direct call
    uint32_t function;
    uint32_t next;  // the function's next part by address, or NONE
    uint32_t marks;
} Part;

typedef struct {
    uint64_t address;
    uint64_t size;       // of all its parts
    const char *symbol;  // NULL if it has none
    uint32_t part;       // the one that starts at `address`
    uint32_t first_part;
} Function;

typedef enum {
    // From code.
    REFER_JUMP,
    REFER_CALL,
    REFER_CALL_FOR_FLAGS,
    REFER_ADDRESS,  // computes the address
    REFER_ACCESS,   // reads or writes there
    REFER_TABLE,    // loads a table of offsets that leads there
    // From data.
    REFER_SYMBOL,
    REFER_POINTER,  // relocated
    // These may be coincidences.
    REFER_NUMBER,  // an operand in position-dependent code
    REFER_WORD,    // a word of position-dependent data
    REFER_OFFSET,  // four bytes of data, relative to themselves
    REFER_GUESS,   // from bytes that may not be an instruction
    REFER_KIND_COUNT
} ReferenceKind;

typedef struct {
    uint64_t target, source;
    ReferenceKind kind;
} Reference;

typedef VEC(Reference) References;

// See far_operands.h.
typedef struct {
    uint64_t source, target;
} FarOperand;

typedef VEC(FarOperand) FarOperands;

// A linker stub: it jumps through `slot`.
typedef struct {
    uint64_t address, slot;
    uint64_t jump;  // the instruction that does
    bool is_plain;  // it does nothing else
} Stub;

typedef struct {
    uint64_t start, end;
} Range;

typedef VEC(Range) Ranges;

typedef struct {
    ElfFile elf;
    DebugFile debug, embedded_symbols;
    EhFrame frames;
    Relocations relocations;
    Symbols dynamic_symbols, symbols;
    Ranges code;  // the executable sections

    VEC(Part) parts;  // by address; they do not overlap
    U32Vec part_index;
    VEC(Function) functions;  // by address
    VEC(Stub) stubs;          // by address
    Ranges padding;           // filler between parts that nothing reaches

    // By target: all references to code, but for branches within a part and for the ordinary ways
    // to reach a part's first address, which become its marks.
    References references;
    References address_takers;  // the instructions that compute a part's first address
    FarOperands far_operands;   // by source
    Bitmap instruction_starts;
    Bitmap flag_passes;   // calls, returns and indirect jumps that were seen to pass flags on
    Bitmap data_misses;   // words that look like references to code, but miss every instruction
    Bitmap data_targets;  // data that code refers to
    // Whether so many references of a kind miss an instruction that the hits prove little.
    bool is_noisy[REFER_KIND_COUNT];
    uint64_t got;              // 0 if there is none
    bool has_unwind_entries;   // for most of its code
    bool relates_functions;    // it computes with the distances between them
    bool pointers_read_flags;  // a function whose address is taken reads its caller's
    bool is_output;            // of hone
    bool profiles_itself;      // it was linked with -pg, and counts only the pcs below etext
    bool has_probes;           // SystemTap's static probes
} Program;

// `threads` as for pool_size. `path` and `data` are borrowed. Release `program` even after an
// error.
Error *program_load(const char *path, const uint8_t *data, size_t size, unsigned threads,
                    Program *program);
void program_close(Program *program);

// These return NULL if there is none.
const Range *program_code_at(const Program *program, uint64_t address);
const Part *program_part_at(const Program *program, uint64_t address);
const Function *program_function_at(const Program *program, uint64_t address);
const Function *program_function_starting(const Program *program, uint64_t address);
const Stub *program_stub(const Program *program, uint64_t address);

// Runs through a function's parts in address order.
#define EACH_PART(part, program, function) \
    for (const Part *(part) = &(program)->parts.items[(function)->first_part]; (part); \
         (part) = (part)->next == NONE ? NULL : &(program)->parts.items[(part)->next])

// The references to [start, end), as a view that is not to be freed.
References program_references(const Program *program, uint64_t start, uint64_t end);

// The large code model finds the GOT from an instruction that takes its own address. That is no way
// in: with any other use, the graph has a label there, or the function is left alone.
static inline bool reference_is_to_itself(const Reference *reference)
{
    return reference->kind == REFER_ADDRESS && reference->source == reference->target;
}
// The address in this file that the loaded word at `place` holds, or 0.
uint64_t program_pointer_at(const Program *program, uint64_t place);

// Whether the row is that of a function that has just been called, with nothing on its stack.
bool row_has_no_frame(const CfiRow *row);

// Callees, for a direct call or jump, or one through a slot that the loader fills.

// The slot that the instruction goes through, directly or by a stub; or 0.
uint64_t program_slot_of(const Program *program, const Insn *insn);
// The name of the symbol that the loader puts in that slot, or NULL.
const char *program_import_name(const Program *program, const Insn *insn);
// The function of this file that it reaches, unless another file's takes its place; or NULL.
const Function *program_callee(const Program *program, const Insn *insn);
// A wrong "never" costs only speed: the copy goes back to the old code if the call does return.
bool program_never_returns(const Program *program, const Insn *insn);
// Whether the code at `address` takes its return address to find data or to return elsewhere.
bool works_on_return_address(const Program *program, Decoder *decoder, uint64_t address);
