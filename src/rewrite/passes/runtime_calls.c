// The probes that call into the runtime, each behind a test that nearly always fails.
#include "rewrite/passes/passes.h"

static WordAccess unlocked(WordAccess access)
{
    return access == WORD_ATOMIC ? WORD_PLAIN : access;
}

static void sample_site(Copy *copy, WordAccess access, const Step *step, uint32_t site)
{
    size_t at = node_find_op(copy_node(copy, step->block), step->insn.address);
    uint32_t call = copy_split_node(copy, step->block, at);
    Probe probe = {copy, step->block, place_of_step(step)};
    probe_add_ref(&probe, code_decrement(unlocked(access)), REF_COUNTDOWN, site);
    Probe slow = probe_branch(&probe, IF_NEGATIVE);
    probe_add(&slow, code_grow_stack(RED_ZONE_BYTES));
    probe_add(&slow, code_push_operand(&step->insn, RED_ZONE_BYTES));
    probe_add_ref(&slow, code_push_number(), REF_SITE, site);
    probe_add_ref(&slow, code_call(), REF_NOTE_TARGET, 0);
    probe_add(&slow, code_grow_stack(-slow.place.pushed));
    copy_node(copy, slow.node)->next = call;
    copy_node(copy, slow.node)->fragment = FRAGMENT_COLD;
}

// A call through a fixed slot goes where the slot says, and one that changes it is rare.
static bool is_worth_sampling(const Cfg *cfg, uint32_t index, bool is_tail_call)
{
    const Step *step = &cfg->steps.items[index];
    return (step->insn.form.flow == FLOW_CALL_INDIRECT || is_tail_call) &&
           cfg->blocks.items[step->block].reached &&
           !insn_has(&step->insn, INSN_ODD_OPERAND | INSN_PC_RELATIVE) &&
           step->insn.form.src != REG_STACK && !(cfg_live_before(cfg, index) & REGS_FLAGS);
}

void sample_targets(Copy *copy, WordAccess access, FunctionPlan *plan)
{
    const Cfg *cfg = copy->cfg;
    size_t jumps = cfg->jumps.count;
    // Backwards, so that each call is still in the node that is left after splitting off the last.
    for (uint32_t i = (uint32_t)cfg->steps.count; i-- > 0;) {
        const Step *step = &cfg->steps.items[i];
        bool is_tail_call = false;
        if (step->insn.form.flow == FLOW_JUMP_INDIRECT) {
            const IndirectJump *jump = &cfg->jumps.items[--jumps];
            is_tail_call = jump->kind == JUMP_POINTER && !cfg_jump_is_open(cfg, jump);
        }
        if (!is_worth_sampling(cfg, i, is_tail_call))
            continue;
        sample_site(copy, access, step, (uint32_t)plan->sites.count);
        VEC_PUSH(&plan->sites, {step->insn.address, step->block});
    }
}

// A thread first enters a file's code at some old address, so only those entries need the test.
void watch_for_threads(Copy *copy, WordAccess access)
{
    const Cfg *cfg = copy->cfg;
    const Block *entry = &cfg->blocks.items[cfg->entry];
    Place start = place_of_step(&cfg->steps.items[entry->first]);
    Reg spare = cfg->spare[0];
    bool saves_flags = entry->live_in & REGS_FLAGS;
    Probe probe = {copy, copy_add_node(copy, start, copy->entry), start};
    copy->outer_entry = probe.node;
    // Nothing is left below the stack pointer at a call; only a jump from a leaf may leave things.
    bool is_called = cfg_has_no_frame(cfg, &cfg->steps.items[entry->first]) &&
                     cfg->program->parts.items[cfg->function->part].marks &
                         (PART_CALLED | PART_ADDRESS_TAKEN | PART_EXPORTED) &&
                     entry->predecessor_count == 0;
    if (!is_called)
        probe_add(&probe, code_grow_stack(RED_ZONE_BYTES));
    probe_add(&probe, code_push(spare));
    if (saves_flags)
        probe_add(&probe, code_push_flags());
    Code test[3];
    code_test_stack_region(spare, STACK_REGION_BITS, unlocked(access), test);
    for (size_t i = 0; i < COUNT_OF(test); i++)
        probe_add_ref(&probe, test[i], REF_STACK_REGIONS, 0);

    Probe slow = probe_branch(&probe, IF_NOT_BELOW);
    probe_add_ref(&slow, code_call(), REF_ENTER_THREAD, 0);
    copy_node(copy, slow.node)->next = probe.node;
    copy_node(copy, slow.node)->fragment = FRAGMENT_COLD;

    if (saves_flags)
        probe_add(&probe, code_pop_flags());
    probe_add(&probe, code_pop(spare));
    if (!is_called)
        probe_add(&probe, code_grow_stack(-RED_ZONE_BYTES));
}
