// The instructions that hone itself writes.
#pragma once

#include "arch/arch.h"

typedef struct {
    uint8_t bytes[MAX_INSN_BYTES];
    uint8_t size;
    uint8_t field_at;  // of the 32 bits that the linker fills in, or 0
    bool is_absolute;  // the field is a number, not a distance
    int16_t pushes;    // how far it moves the stack down, in bytes
} Code;

enum {
    SHORT_JUMP_BYTES = 2,
    SHORT_JUMP_REACH = 128,  // back from its end
    JUMP_BYTES = 5,
    BRANCH_BYTES = 6,
    TRAP_BYTE = 0xcc,
};

static inline bool short_jump_reaches(int64_t distance)
{
    return distance >= -SHORT_JUMP_REACH && distance < SHORT_JUMP_REACH;
}

// The instruction as it is. Its field is its pc-relative displacement, if any.
Code code_copy(const Insn *insn);

// Changes `bytes`, which hold the instruction, so that its pc-relative operand is at `target`.
void retarget_operand(const Insn *insn, uint64_t target, uint8_t *bytes);

// Control flow. A distance counts from the end of the instruction.
Code code_call(void);
Code code_call_through(void);
Code code_jump_through(void);
Code code_jump(bool is_short, int32_t distance);
Code code_branch(uint8_t condition, bool is_short, int32_t distance);
Code code_rigid_branch(const Insn *insn, int32_t distance);
Code code_jump_to_register(Reg reg, bool untracked);
// The indirect jump, allowed to land anywhere.
Code code_untracked(Code jump);
Code code_landing(void);
Code code_trap(void);

// One no-op of at most `size` bytes, and as long as possible.
Code code_nop(unsigned size);

// These leave the flags alone.
Code code_grow_stack(int32_t bytes);
Code code_push(Reg reg);
Code code_pop(Reg reg);
Code code_push_flags(void);
Code code_push_number(void);
Code code_load_stack(Reg reg, int32_t offset);
Code code_store_stack(Reg reg, int32_t offset);
Code code_load_number(Reg reg, int32_t number);
Code code_load_address(Reg reg);
Code code_move(Reg reg, Reg other);
Code code_prefetch(Reg address);
Code code_add_quietly(Reg reg, Reg other, int8_t number);  // `other` may be REG_NONE
Code code_load_offset(Reg reg, Reg table, Reg index);      // a signed 32-bit entry

// These change them.
Code code_pop_flags(void);
Code code_increment_atomically(void);        // the word at the field
Code code_decrement(void);                   // the same, with no lock
Code code_step_word(Reg reg, bool is_down);  // adds or takes 1, at the field past `reg`
Code code_toggle_by_word(Reg reg);           // the word at the field
// Three instructions that set `reg` to (the stack pointer * factor >> shift) & mask, in 32 bits.
// There are millions of them, so the second function decodes them as one, which only masks.
Code code_hash_stack(Reg reg, int8_t factor, uint8_t shift, int32_t mask);
bool decode_stack_hash(const uint8_t *bytes, size_t size, uint64_t address, Insn *insn);
Code code_test_flag(void);  // 16 bits at the field, against 0
Code code_subtract(Reg reg, Reg other);
Code code_compare_number(Reg reg, int32_t number);

// Three instructions that test for a shadow stack, as IF_NOT_EQUAL.
void code_test_shadow_stack(Reg scratch, Code three[3]);

// These take the operand of an indirect call or jump, or of a load, which is not INSN_ODD_OPERAND.
// `pushed` is how much has been put on the stack since. A pc-relative operand becomes the field.
Code code_call_operand(const Insn *insn);
Code code_push_operand(const Insn *insn, int32_t pushed);
Code code_load_operand(Reg reg, const Insn *insn, int32_t pushed);
Code code_compare_operand(Reg reg, const Insn *insn, int32_t pushed);
// With the field as a number. The operand is not pc-relative.
Code code_compare_operand_number(const Insn *insn);

// These have the displacement of the instruction's memory operand as their field.
Code code_redirected(const Insn *insn);
Code code_load_redirected(Reg reg, const Insn *insn);
Code code_add_redirected(Reg reg, const Insn *insn);
