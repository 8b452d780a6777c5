// The probes that call into the runtime, which they seldom do.
#include "rewrite/passes/passes.h"

enum {
    MAX_WRAPPER_BYTES = 64,
};

static void sample_site(Copy *copy, Sharding sharding, const Step *step, uint32_t site)
{
    size_t at = node_find_op(copy_node(copy, step->block), step->insn.address);
    uint32_t call = copy_split_node(copy, step->block, at);
    Probe probe = {copy, step->block, place_of_step(step)};
    probe_count(&probe, sharding, REGS_GENERAL, REF_COUNTDOWN, site);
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

void sample_targets(Copy *copy, Sharding sharding, FunctionPlan *plan)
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
        sample_site(copy, sharding, step, (uint32_t)plan->sites.count);
        VEC_PUSH(&plan->sites, {step->insn.address, step->block});
    }
}

static void call_runtime(Probe *probe, RefKind kind)
{
    bool is_in_red_zone = probe->place.pushed == 0;
    if (is_in_red_zone)
        probe_add(probe, code_grow_stack(RED_ZONE_BYTES));
    probe_add_ref(probe, code_call(), kind, 0);
    if (is_in_red_zone)
        probe_add(probe, code_grow_stack(-RED_ZONE_BYTES));
}

static bool reaches_fork(const Program *program, const Insn *insn)
{
    const char *name = insn->form.flow >= FLOW_CALL ? program_import_name(program, insn) : NULL;
    return name && strcmp(name, "fork") == 0;
}

// Whether fork returns for the function, which ends with a jump to it.
static bool wraps_fork(const Cfg *cfg, const Function *function)
{
    const Part *part = &cfg->program->parts.items[function->part];
    Cursor in = elf_bytes_at(&cfg->program->elf, part->start);
    size_t size = MIN(MIN(part->end - part->start, in.size), MAX_WRAPPER_BYTES);
    Insn insn;
    for (size_t at = 0;
         at < size && decode(cfg->decoder, in.data + at, size - at, part->start + at, &insn);
         at += insn.form.size)
        if (!insn_is_call(&insn) && reaches_fork(cfg->program, &insn))
            return true;
    return false;
}

static bool calls_fork(const Cfg *cfg, const Op *op)
{
    if (op->role != ROLE_COPIED ||
        (op->form.flow != FLOW_CALL && op->form.flow != FLOW_CALL_INDIRECT))
        return false;
    const Insn *call = &cfg->steps.items[cfg_step_at(cfg, op->place.origin)].insn;
    const Function *callee = program_callee(cfg->program, call);
    return callee ? wraps_fork(cfg, callee) : reaches_fork(cfg->program, call);
}

void watch_forks(Copy *copy)
{
    for (uint32_t node = 0; node < copy->nodes.count; node++) {
        for (size_t at = 0; at < copy_node(copy, node)->ops.count; at++) {
            Op op = copy_node(copy, node)->ops.items[at];
            if (!calls_fork(copy->cfg, &op))
                continue;
            copy_split_after(copy, node, at);
            call_runtime(&(Probe){copy, node, op.place}, REF_FORKED);
        }
    }
}

// A file's code is first entered at some old address, so only those entries need the test.
void start_on_entry(Copy *copy)
{
    const Cfg *cfg = copy->cfg;
    const Block *entry = &cfg->blocks.items[cfg->entry];
    Place start = place_of_step(&cfg->steps.items[entry->first]);
    bool saves_flags = entry->live_in & REGS_FLAGS;
    Probe probe = {copy, copy_add_node(copy, start, copy->entry), start};
    copy->outer_entry = probe.node;
    if (saves_flags) {
        probe_add(&probe, code_grow_stack(RED_ZONE_BYTES));
        probe_add(&probe, code_push_flags());
    }
    probe_add_ref(&probe, code_test_flag(), REF_STATE, 0);

    Probe slow = probe_branch(&probe, IF_EQUAL);
    call_runtime(&slow, REF_START);
    copy_node(copy, slow.node)->next = probe.node;
    copy_node(copy, slow.node)->fragment = FRAGMENT_COLD;

    if (saves_flags) {
        probe_add(&probe, code_pop_flags());
        probe_add(&probe, code_grow_stack(-RED_ZONE_BYTES));
    }
}
