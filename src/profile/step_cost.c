// The figures are rounded from a compiler's samples, set against its exact counts. Only their
// proportions matter, and those only roughly.
#include "profile/step_cost.h"

static double instruction_cost(const Insn *insn)
{
    if (insn_has(insn, INSN_USES_MEMORY) && !insn_has(insn, INSN_WRITES_MEMORY))
        return insn->form.base == REG_STACK ? 4 : 10;
    if (insn->form.operation == DOES_PUSH)
        return 3;
    if (insn_has(insn, INSN_USES_MEMORY) || insn->form.operation == DOES_POP)
        return 1.5;
    return insn->form.flow == FLOW_BRANCH ? 0.3 : 1;
}

static double arrival_cost(const Cfg *cfg, uint32_t index)
{
    const Step *step = &cfg->steps.items[index];
    if (step->insn.address == cfg->function->address)
        return 30;
    if (index > 0 && insn_is_call(&step[-1].insn))
        return 5;
    if (cfg->blocks.items[step->block].first != index)
        return 0;
    return step->marks & STEP_TARGET ? 10 : 2;
}

double step_cost(const Cfg *cfg, uint32_t step)
{
    return instruction_cost(&cfg->steps.items[step].insn) + arrival_cost(cfg, step);
}

// An interrupt lets the instruction that the CPU was waiting for finish, and shows the next.
uint32_t step_to_blame(const Cfg *cfg, uint32_t step)
{
    const Step *before = step > 0 ? &cfg->steps.items[step - 1] : NULL;
    bool runs_into_it = before && before->insn.form.flow == FLOW_NEXT &&
                        insn_end(&before->insn) == before[1].insn.address;
    return step - runs_into_it;
}
