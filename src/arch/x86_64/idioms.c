#include "arch/arch.h"

enum {
    PREFIX_LOCK = 0xf0,
    RAX = 0,
    R10 = 10,
    R11 = 11,
    SYSCALL_RT_SIGRETURN = 15,
};

static bool sets_constant(const Insn *insn, Reg reg)
{
    return insn->form.operation == DOES_CONSTANT && insn->form.dst == reg;
}

// __morestack takes the size of the stack arguments in r11. The large code model loads its
// address there instead.
bool is_split_stack_call(const Insn *three)
{
    return insn_is_call(&three[1]) && three[2].form.flow == FLOW_RETURN &&
           three[0].form.writes & (reg_bit(R10) | reg_bit(R11));
}

bool is_signal_return(const Insn *two)
{
    return sets_constant(&two[0], RAX) && insn_immediate(&two[0]) == SYSCALL_RT_SIGRETURN &&
           insn_has(&two[1], INSN_SYSTEM);
}

bool skips_lock_prefix(const Insn *branch, const Insn *next)
{
    return branch->form.flow == FLOW_BRANCH && branch->target == next->address + 1 &&
           next->bytes[0] == PREFIX_LOCK;
}

bool is_memory_fence(const Insn *insn)
{
    return insn->bytes[0] == PREFIX_LOCK && insn->form.immediate_size && insn_immediate(insn) == 0;
}
