// An indirect call with many targets, like an interpreter's dispatch, lands on an old entry and
// takes a second jump from there. This reads that jump and calls where it leads. Only this file's
// own code is ever read: other targets, and entries that hold anything but a jump, are called as
// they are.
#include "rewrite/passes/passes.h"
#include "rewrite/passes/scratch.h"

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

// The callee is not known, so the two registers are given back, and the target waits on the stack.
static void rewrite_call(Copy *copy, uint32_t index, size_t at, const Insn *insn)
{
    const Range *code = program_code_at(copy->cfg->program, copy->cfg->function->address);
    Reg target = copy->cfg->spare[0];
    Reg other = copy->cfg->spare[1];
    uint32_t call = copy_split_node(copy, index, at);
    Op *op = &copy_node(copy, call)->ops.items[0];
    *op = op_of_code(copy, code_call_through_stack(-3 * WORD_BYTES), ROLE_CHANGED, (Ref){0},
                     op->place);
    Probe probe = {copy, index, op->place};
    probe_add(&probe, code_push(target));
    probe_add(&probe, code_push(other));
    probe_add(&probe, code_load_operand(target, insn, probe.place.pushed));
    Probe done = {copy, copy_add_node(copy, probe.place, call), probe.place};
    copy_node(copy, index)->next = done.node;
    copy_node(copy, done.node)->count = copy_node(copy, done.node)->next_count =
        copy_node(copy, index)->count;
    // Counting down from the last place where a jump fits makes one test of the two bounds.
    probe_add_ref(&probe, code_load_address(other), REF_OLD, code->end - JUMP_BYTES);
    probe_add(&probe, code_subtract(other, target));
    probe_add(&probe, code_compare_number(other, (int32_t)(code->end - JUMP_BYTES - code->start)));
    copy_node(copy, probe_branch(&probe, IF_ABOVE).node)->next = done.node;
    Code three[3];
    code_follow_jump(target, other, three);
    probe_add(&probe, three[0]);
    copy_node(copy, probe_branch(&probe, IF_NOT_EQUAL).node)->next = done.node;
    probe_add(&probe, three[1]);
    probe_add(&probe, three[2]);
    probe_add(&done, code_store_stack(target, -WORD_BYTES));
    probe_add(&done, code_pop(other));
    probe_add(&done, code_pop(target));
}

static const Insn *call_to_rewrite(const Copy *copy, const Op *op)
{
    const Cfg *cfg = copy->cfg;
    if (op->form.flow != FLOW_CALL_INDIRECT || op->role != ROLE_COPIED ||
        op->form.traits & (INSN_PC_RELATIVE | INSN_ODD_OPERAND) || op->form.src == REG_STACK ||
        !reaches_own_code(copy->counts, op->place.origin))
        return NULL;
    return op_needs_flags(copy, op) ? NULL
                                    : &cfg->steps.items[cfg_step_at(cfg, op->place.origin)].insn;
}

void skip_entry_jumps(Copy *copy, const Heat *heat)
{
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
