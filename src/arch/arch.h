// What the rest of hone may know about the CPU: how to decode, and what an instruction does.
// encode.h is the other half. Registers are numbered as the hardware numbers them.
#pragma once

#include "arch/machine.h"

typedef uint8_t Reg;
// A bit for each general register, then one for each arithmetic flag.
typedef uint32_t RegSet;

enum {
    REG_COUNT = 16,
    REG_ROUNDS = 1,  // counts down those of a repeated instruction
    REG_STACK = 4,
    REG_NONE = 0xff,
    REGS_GENERAL = 0xffff,
    REGS_FLAGS = 0x3f0000,
    REGS_ALL = REGS_GENERAL | REGS_FLAGS,
    REGS_CALLER_SAVED = 0x0fc7,  // by the ABI; a compiler that sees the callee may know better
    REGS_COUNT = 22,             // with the flags
    MAX_INSN_BYTES = 15,
    CALL_BYTES = 5,  // of a direct call
    MIN_CALL_BYTES = 2,
    LOCK_PREFIX_BYTES = 1,
};

static inline RegSet reg_bit(Reg reg)
{
    return reg < REG_COUNT ? 1U << reg : 0;
}

unsigned arch_dwarf_column(Reg reg);
// The registers whose DWARF columns are in the set.
RegSet regs_of_columns(uint32_t columns);

typedef enum {
    FLOW_NEXT,
    FLOW_NOP,
    FLOW_TRAP,  // int3: padding, or a breakpoint that a handler may resume from
    FLOW_STOP,  // always faults, though a handler may step over it
    FLOW_CALL,
    FLOW_CALL_INDIRECT,
    FLOW_BRANCH,
    // Nothing from here on goes to the next instruction.
    FLOW_JUMP,
    FLOW_JUMP_INDIRECT,
    FLOW_RETURN,
} Flow;

// The few operations that are modelled. "The source" is the register `src`, or memory if
// that is REG_NONE; `width` is its size. Those that write `dst` fill all of it.
typedef enum {
    DOES_OTHER,
    DOES_MOVE,         // dst = the source, zero-extended
    DOES_MOVE_SIGNED,  // dst = the source, sign-extended
    DOES_ADDRESS,      // dst = the address of the memory operand
    DOES_CONSTANT,     // dst = the immediate
    DOES_ADD,          // dst += src
    DOES_MASK,         // dst &= the immediate
    DOES_COMPARE,      // the source against the immediate
    DOES_POP,          // into dst, if that is a whole register
    DOES_PREFETCH,     // nothing that the program can see
    // These work on whole words.
    DOES_ADD_MEMORY,     // dst += the source
    DOES_TOGGLE_MEMORY,  // dst ^= the source
    DOES_SUBTRACT,       // dst -= src
    DOES_COMPARE_WITH,   // dst against the source
    DOES_STORE,          // src to memory
    DOES_PUSH,           // the source, or the immediate
    DOES_PUSH_FLAGS,
    DOES_POP_FLAGS,
    DOES_READ_SHADOW_STACK,  // dst = its pointer if there is one, and is left alone if not
} Operation;

typedef enum {
    INSN_PC_RELATIVE = 1 << 0,    // its memory operand is at `target`
    INSN_USES_MEMORY = 1 << 1,    // reads or writes through its memory operand
    INSN_WRITES_MEMORY = 1 << 2,  // through that operand or otherwise
    INSN_ODD_OPERAND = 1 << 3,    // the operand has a segment or a 32-bit address
    INSN_RIGID = 1 << 4,          // a branch with no inverse and one length
    INSN_UNMOVABLE = 1 << 5,
    INSN_LANDING = 1 << 6,      // marks a valid target for indirect jumps (endbr64)
    INSN_UNTRACKED = 1 << 7,    // an indirect jump that needs no such mark (notrack)
    INSN_SHIFTS = 1 << 8,       // by its immediate; `width` is the operand's
    INSN_FUSES = 1 << 9,        // runs as one with a branch that follows it
    INSN_SYSTEM = 1 << 10,      // enters the kernel
    INSN_SETS_STACK = 1 << 11,  // changes the stack pointer other than by a fixed step
    INSN_INTEGER = 1 << 12,     // touches only general registers, flags and its memory operand
} InsnTrait;

// Condition codes, as encoded. The lowest bit inverts one.
typedef enum {
    IF_BELOW = 2,
    IF_NOT_BELOW = 3,
    IF_EQUAL = 4,
    IF_NOT_EQUAL = 5,
    IF_NOT_ABOVE = 6,
    IF_NEGATIVE = 8,
} Condition;

static inline uint8_t condition_inverse(uint8_t condition)
{
    return condition ^ 1;
}

// All that does not depend on the values of the displacement and the immediate, but
// that a shift by zero kills no flags.
typedef struct {
    RegSet reads;
    RegSet writes;  // may change
    RegSet kills;   // are wholly replaced
    uint16_t traits;
    uint8_t size, flow, condition, operation, width;
    Reg dst, src, base, index;
    uint8_t scale;
    uint8_t displacement_at, displacement_size, immediate_at, immediate_size;
} Form;

typedef struct {
    uint64_t address;
    uint64_t target;  // of a direct call or jump, or of a pc-relative operand; else 0
    const uint8_t *bytes;
    Form form;
} Insn;

// A decoder remembers what it has seen, so keep one for long, and give each thread its own.
typedef struct Decoder Decoder;
Decoder *decoder_create(void);
void decoder_destroy(Decoder *decoder);

// False if the bytes are no instruction.
bool decode(Decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address, Insn *insn);

// Both are sign-extended, and 0 if there is none.
int64_t insn_displacement(const Insn *insn);
int64_t insn_immediate(const Insn *insn);

static inline uint64_t insn_end(const Insn *insn)
{
    return insn->address + insn->form.size;
}

static inline bool insn_has(const Insn *insn, unsigned traits)
{
    return insn->form.traits & traits;
}

// It cannot fault, and leaves no trace but in registers and flags.
static inline bool form_is_pure(const Form *form)
{
    return (form->traits & (INSN_INTEGER | INSN_USES_MEMORY)) == INSN_INTEGER;
}

// A repeated comparison of strings, like a shift by a register, sets the flags unless its count is
// 0.
static inline bool form_may_keep_flags(const Form *form)
{
    return (form->writes & ~form->kills & REGS_FLAGS) == REGS_FLAGS;
}

static inline bool form_is_call(const Form *form)
{
    return form->flow == FLOW_CALL || form->flow == FLOW_CALL_INDIRECT;
}

static inline bool insn_is_call(const Insn *insn)
{
    return form_is_call(&insn->form);
}

static inline bool insn_is_direct_jump(const Insn *insn)
{
    return insn->form.flow == FLOW_JUMP || insn->form.flow == FLOW_BRANCH;
}

static inline bool insn_continues(const Insn *insn)
{
    return insn->form.flow < FLOW_JUMP;
}

static inline bool insn_is_filler(const Insn *insn)
{
    return insn->form.flow == FLOW_NOP || insn->form.flow == FLOW_TRAP;
}

// Idioms whose meaning depends on where they are.

// Three instructions in a row that call __morestack, which returns past the `ret` that follows.
bool is_split_stack_call(const Insn *three);
// Two in a row that return from a signal handler. Unwinders recognise them by their bytes.
bool is_signal_return(const Insn *two);
// Whether the branch hops over the lock prefix of the next instruction, as glibc's malloc does
// while there is one thread. The rest of that instruction is then an instruction too.
bool skips_lock_prefix(const Insn *branch, const Insn *next);
// A locked operation that changes nothing, used to order memory accesses.
bool is_memory_fence(const Insn *insn);
