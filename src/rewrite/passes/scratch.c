#include "rewrite/passes/scratch.h"

enum {
    MAX_SET_UP_OPS = 6
};

Reg pick_register(const Copy *copy, Place place, RegSet choice)
{
    choice &= REGS_CALLER_SAVED;
    if (choice && place.row != NONE)
        choice &= ~regs_of_columns(copy->cfg->columns_read |
                                   cfi_columns_read(&copy->cfg->cfi.rows.items[place.row]));
    return choice ? (Reg)__builtin_ctz(choice) : REG_NONE;
}

static bool minds_the_stack(const Copy *copy, const Op *op)
{
    return op->form.reads & reg_bit(REG_STACK) ||
           (!form_is_pure(&op->form) && op_pad(copy, op) != NONE);
}

Scratch find_scratch(const Copy *copy, const Node *node, size_t at, RegSet inputs, bool moves_stack)
{
    for (size_t i = at; !copy->is_debugged && i-- > 0 && at - i <= MAX_SET_UP_OPS;) {
        const Op *op = &node->ops.items[i];
        const Form *form = &op->form;
        if (op->role != ROLE_COPIED ||
            (form->traits & (INSN_INTEGER | INSN_WRITES_MEMORY)) != INSN_INTEGER ||
            form->reads & REGS_FLAGS || form->writes & (inputs | reg_bit(REG_STACK)) ||
            (moves_stack && minds_the_stack(copy, op)))
            break;
        Reg reg = pick_register(copy, op->place, form->kills & ~form->reads);
        if (reg != REG_NONE)
            return (Scratch){reg, i};
    }
    return (Scratch){REG_NONE, at};
}

bool op_needs_flags(const Copy *copy, const Op *op)
{
    return cfg_live_before(copy->cfg, cfg_step_at(copy->cfg, op->place.origin)) & REGS_FLAGS;
}

bool addresses_are_numbers(const Copy *copy)
{
    const ElfFile *elf = &copy->cfg->program->elf;
    return !elf_is_position_independent(elf) && elf_end_address(elf) + 4 * elf->size < INT32_MAX;
}
