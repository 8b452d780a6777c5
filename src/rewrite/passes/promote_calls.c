// Tests an indirect call for its common targets, and calls those directly. A pointer leads to the
// function's old entry and a jump from there, so this saves a second jump and a page of old code,
// and lets the callee be inlined. A call through the PLT to this file's own function is the same
// case: the test reads the slot, so an interposed function is still called.
#include "rewrite/passes/passes.h"

enum {
    MAX_TARGETS = 3
};

typedef struct {
    Insn call;  // whose operand is tested
    const Function *targets[MAX_TARGETS];
    uint64_t counts[MAX_TARGETS];
    size_t count;
} Promotion;

// The test takes the register that the ABI gives to linker stubs. Code that mentions it near a call
// may follow some other convention.
bool call_scratch_is_free(const Cfg *cfg, uint32_t call)
{
    const Step *step = &cfg->steps.items[call];
    const Step *first = &cfg->steps.items[cfg->blocks.items[step->block].first];
    RegSet scratch = reg_bit(REG_CALL_SCRATCH);
    if (step->row != NONE &&
        cfi_columns_read(&cfg->cfi.rows.items[step->row]) >> arch_dwarf_column(REG_CALL_SCRATCH) &
            1)
        return false;
    for (; step >= first; step--)
        if ((step->insn.form.reads | step->insn.form.writes) & scratch)
            return false;
    return true;
}

static bool was_profiled(const Heat *heat, const Function *function)
{
    return function && profile_function(heat->profile, function->address);
}

// Takes targets while each is most of what the ones before it leave.
static void choose_targets(const Copy *copy, const Heat *heat, uint64_t runs, Promotion *promotion)
{
    const FunctionCounts *counts = copy->counts;
    uint64_t site = promotion->call.address;
    size_t first = VEC_LOWER_BOUND(&counts->targets, site);
    size_t end = VEC_LOWER_BOUND(&counts->targets, site + 1);
    uint64_t total = 0;
    for (size_t i = first; i < end; i++)
        total += counts->targets.items[i].count;
    uint64_t left = total;
    for (const TargetCount *last = NULL; promotion->count < MAX_TARGETS;) {
        const TargetCount *best = NULL;
        for (const TargetCount *each = counts->targets.items + first;
             first < end && each < counts->targets.items + end; each++)
            if (each->target && (!last || each->count < last->count) &&
                (!best || each->count > best->count))
                best = each;
        const Function *target =
            best ? program_function_starting(copy->cfg->program, best->target) : NULL;
        uint64_t count = best ? scale_count(runs, best->count, total) : 0;
        if (!was_profiled(heat, target) || best->count < left - best->count ||
            count < heat->warm_count)
            return;
        promotion->targets[promotion->count] = target;
        promotion->counts[promotion->count++] = count;
        left -= best->count;
        last = best;
    }
}

static bool plan_promotion(const Copy *copy, const Heat *heat, const Op *op, uint64_t runs,
                           Promotion *promotion)
{
    const Cfg *cfg = copy->cfg;
    if (op->role != ROLE_COPIED || runs < heat->warm_count ||
        (op->flow != FLOW_CALL && op->flow != FLOW_CALL_INDIRECT && op->flow != FLOW_JUMP_INDIRECT))
        return false;
    uint32_t step = cfg_step_at(cfg, op->place.origin);
    const Insn *insn = &cfg->steps.items[step].insn;
    *promotion = (Promotion){.call = *insn};
    const Stub *stub = op->flow == FLOW_CALL ? program_stub(cfg->program, insn->target) : NULL;
    if (op->flow == FLOW_CALL &&
        (!stub || !stub->is_plain ||
         !elf_decode(&cfg->program->elf, cfg->decoder, stub->jump, &promotion->call)))
        return false;
    if (insn_has(&promotion->call, INSN_PC_RELATIVE)) {
        promotion->targets[0] = program_callee(cfg->program, insn);
        promotion->counts[0] = runs;
        promotion->count = was_profiled(heat, promotion->targets[0]);
    } else if (!insn_has(insn, INSN_ODD_OPERAND)) {
        choose_targets(copy, heat, runs, promotion);
    }
    for (size_t i = 0; op->flow == FLOW_JUMP_INDIRECT && i < promotion->count; i++)
        if (promotion->targets[i] == cfg->function)
            promotion->count = i;
    return promotion->count && call_scratch_is_free(cfg, step) &&
           !(cfg_live_before(cfg, step) & REGS_FLAGS);
}

static void add_test(Probe *probe, const Insn *call, uint64_t target)
{
    if (!elf_is_position_independent(&probe->copy->cfg->program->elf) &&
        !insn_has(call, INSN_PC_RELATIVE) && target <= INT32_MAX) {
        probe_add_ref(probe, code_compare_operand_number(call), REF_POINTER, target);
        return;
    }
    probe_add_ref(probe, code_load_address(REG_CALL_SCRATCH), REF_POINTER, target);
    probe_add_ref(probe, code_compare_operand(REG_CALL_SCRATCH, call), REF_OLD, call->target);
}

static void fill_direct_way(Copy *copy, uint32_t index, const Op *original, uint64_t target,
                            uint32_t after)
{
    if (original->flow == FLOW_JUMP_INDIRECT) {
        after = copy_add_node(copy, original->place, NONE);
        copy_node(copy, after)->kind = BLOCK_EXIT;
        copy_node(copy, after)->address = target;
    } else {
        VEC_PUSH(&copy_node(copy, index)->ops,
                 {code_call(), ROLE_CALL, .flow = FLOW_CALL, .ref = {target, .kind = REF_CALLEE},
                  original->place});
    }
    copy_node(copy, index)->next = after;
}

static void set_count(Node *node, uint64_t count)
{
    node->count = node->next_count = count;
}

static void promote(Copy *copy, uint32_t index, size_t at, const Promotion *promotion)
{
    const Op original = copy_node(copy, index)->ops.items[at];
    uint32_t indirect = copy_split_node(copy, index, at);
    uint32_t after =
        original.flow == FLOW_JUMP_INDIRECT ? NONE : copy_split_after(copy, indirect, 0);
    uint64_t left = copy_node(copy, index)->count;
    Probe probe = {copy, index, original.place};
    for (size_t i = 0; i < promotion->count; i++) {
        uint64_t count = MIN(promotion->counts[i], left);
        uint32_t test = probe.node;
        add_test(&probe, &promotion->call, promotion->targets[i]->address);
        uint32_t direct = probe_branch(&probe, IF_EQUAL).node;
        fill_direct_way(copy, direct, &original, promotion->targets[i]->address, after);
        left -= count;
        copy_node(copy, test)->taken_count = count;
        copy_node(copy, test)->next_count = left;
        set_count(copy_node(copy, direct), count);
        set_count(copy_node(copy, probe.node), left);
    }
    set_count(copy_node(copy, indirect), left);
}

void promote_calls(Copy *copy, const Heat *heat)
{
    for (uint32_t index = 0; index < copy->cfg->code_blocks; index++) {
        // Backwards, so that what is still to be looked at stays in this node.
        for (size_t at = copy_node(copy, index)->ops.count; at-- > 0;) {
            const Node *node = copy_node(copy, index);
            Promotion promotion;
            if (plan_promotion(copy, heat, &node->ops.items[at], node->count, &promotion))
                promote(copy, index, at, &promotion);
        }
    }
}
