// An indirect call with many targets, like an interpreter's dispatch, lands on an old entry and
// takes a second jump from there. This reads that jump and calls where it leads. Only this file's
// own code is ever read: other targets, and entries that hold anything but a jump, are called as
// they are.
#include "rewrite/passes/passes.h"

static bool mentions(const Cfg *cfg, Reg reg)
{
    VEC_EACH (step, &cfg->steps)
        if ((step->insn.form.reads | step->insn.form.writes) & reg_bit(reg))
            return true;
    VEC_EACH (row, &cfg->cfi.rows)
        if (cfi_columns_read(row) >> arch_dwarf_column(reg) & 1)
            return true;
    return false;
}

// Targets in other files are counted with those that found no slot, so a third is a fair share.
static bool reaches_own_code(const FunctionCounts *counts, uint64_t site)
{
    uint64_t own = 0;
    uint64_t others = 0;
    for (size_t i = VEC_LOWER_BOUND(&counts->targets, site);
         i < counts->targets.count && counts->targets.items[i].site == site; i++)
        *(counts->targets.items[i].target ? &own : &others) += counts->targets.items[i].count;
    return own > others / 2;
}

static void rewrite_call(Copy *copy, uint32_t index, size_t at, const Insn *insn)
{
    const Range *code = program_code_at(copy->cfg->program, copy->cfg->function->address);
    uint32_t call = copy_split_node(copy, index, at);
    Op *op = &copy_node(copy, call)->ops.items[0];
    op->code = code_call_register(REG_CALL_SCRATCH);
    op->role = ROLE_CALL_BEYOND;
    Probe probe = {copy, index, op->place};
    probe_add(&probe, code_load_operand(REG_CALL_SCRATCH, insn, 0));
    // Counting down from the last place where a jump fits makes one test of the two bounds.
    probe_add_ref(&probe, code_load_address(REG_STATIC_CHAIN), REF_OLD, code->end - JUMP_BYTES);
    probe_add(&probe, code_subtract(REG_STATIC_CHAIN, REG_CALL_SCRATCH));
    probe_add(&probe, code_compare_number(REG_STATIC_CHAIN,
                                          (int32_t)(code->end - JUMP_BYTES - code->start)));
    copy_node(copy, probe_branch(&probe, IF_ABOVE).node)->next = call;
    Code three[3];
    code_follow_jump(REG_CALL_SCRATCH, REG_STATIC_CHAIN, three);
    probe_add(&probe, three[0]);
    copy_node(copy, probe_branch(&probe, IF_NOT_EQUAL).node)->next = call;
    probe_add(&probe, three[1]);
    probe_add(&probe, three[2]);
}

static const Insn *call_to_rewrite(const Copy *copy, const Op *op)
{
    const Cfg *cfg = copy->cfg;
    if (op->flow != FLOW_CALL_INDIRECT || op->role != ROLE_COPIED ||
        op->traits & (INSN_PC_RELATIVE | INSN_ODD_OPERAND) ||
        !reaches_own_code(copy->counts, op->place.origin))
        return NULL;
    uint32_t step = cfg_step_at(cfg, op->place.origin);
    return call_scratch_is_free(cfg, step) ? &cfg->steps.items[step].insn : NULL;
}

void skip_entry_jumps(Copy *copy, const Heat *heat)
{
    if (mentions(copy->cfg, REG_STATIC_CHAIN))
        return;
    uint32_t count = (uint32_t)copy->nodes.count;
    for (uint32_t index = 0; index < count; index++) {
        if (copy_node(copy, index)->count < heat->very_hot_count)
            continue;
        // Backwards, so that what is still to be looked at stays in this node.
        for (size_t at = copy_node(copy, index)->ops.count; at-- > 0;) {
            const Insn *insn = call_to_rewrite(copy, &copy_node(copy, index)->ops.items[at]);
            if (insn)
                rewrite_call(copy, index, at, insn);
        }
    }
}
