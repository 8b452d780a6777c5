#include "program/far_operands.h"

// Larger numbers are the constants of hashes and divisions.
#define MAX_DISTANCE ((uint64_t)1 << 40)

// The register that holds no offset is taken to hold the GOT's address.
static uint64_t sum_with_got(const Program *program, const FarRegisters *registers, Reg a, Reg b)
{
    Reg offset = registers->offsets & reg_bit(a) ? a : b;
    return registers->offsets & reg_bit(offset) ? program->got + registers->values[offset] : 0;
}

static uint64_t address_in(const FarRegisters *registers, Reg reg)
{
    return registers->addresses & reg_bit(reg) ? registers->values[reg] : 0;
}

static uint64_t target_of(const Program *program, const Insn *insn, const FarRegisters *registers)
{
    const Form *form = &insn->form;
    if (form->operation == DOES_ADD)
        return sum_with_got(program, registers, form->src, form->dst);
    if (form->base != REG_NONE) {
        uint64_t base = form->index == REG_NONE ? address_in(registers, form->base)
                        : form->scale == 1
                            ? sum_with_got(program, registers, form->index, form->base)
                            : 0;
        return base ? base + (uint64_t)insn_displacement(insn) : 0;
    }
    bool goes = form->flow == FLOW_CALL_INDIRECT || form->flow == FLOW_JUMP_INDIRECT;
    return goes ? address_in(registers, form->src) : 0;
}

uint64_t watch_far_registers(const Program *program, const Insn *insn, FarRegisters *registers)
{
    const Form *form = &insn->form;
    uint64_t value = 0;
    if (registers->offsets | registers->addresses) {
        value = target_of(program, insn, registers);
        RegSet lost = form->writes | (insn_is_call(insn) ? REGS_CALLER_SAVED : 0);
        registers->offsets &= ~lost;
        registers->addresses &= ~lost;
    }
    if (value && (form->operation == DOES_ADD || form->operation == DOES_ADDRESS)) {
        registers->addresses |= reg_bit(form->dst);
        registers->values[form->dst] = value;
    } else if (form->immediate_size == WORD_BYTES && form->operation == DOES_CONSTANT &&
               (uint64_t)insn_immediate(insn) + MAX_DISTANCE < 2 * MAX_DISTANCE) {
        registers->offsets |= program->got ? reg_bit(form->dst) : 0;
        registers->addresses |= elf_is_position_independent(&program->elf) ? 0 : reg_bit(form->dst);
        registers->values[form->dst] = (uint64_t)insn_immediate(insn);
    }
    return value;
}

uint64_t far_target(const Program *program, const Insn *insn)
{
    const FarOperands *all = &program->far_operands;
    size_t at = all->count ? VEC_LOWER_BOUND(all, insn->address) : 0;
    return at < all->count && all->items[at].source == insn->address ? all->items[at].target : 0;
}
