// Tests an indirect call for its common targets, and calls those directly. A pointer leads to the
// function's old entry and a jump from there, so this saves a second jump and a page of old code,
// and lets the callee be inlined. A call through the PLT to this file's own function is the same
// case: the test reads the slot, so an interposed function is still called.
#include "rewrite/passes/passes.h"
#include "rewrite/passes/scratch.h"

enum {
    MAX_TARGETS = 3
};

typedef struct {
    Insn call;  // whose operand is tested
    const Function *targets[MAX_TARGETS];
    uint64_t counts[MAX_TARGETS];
    size_t count;
} Promotion;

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
        (op->form.flow != FLOW_CALL && op->form.flow != FLOW_CALL_INDIRECT &&
         op->form.flow != FLOW_JUMP_INDIRECT))
        return false;
    const Insn *insn = &cfg->steps.items[cfg_step_at(cfg, op->place.origin)].insn;
    *promotion = (Promotion){.call = *insn};
    const Stub *stub = op->form.flow == FLOW_CALL ? program_stub(cfg->program, insn->target) : NULL;
    if (op->form.flow == FLOW_CALL &&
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
    for (size_t i = 0; op->form.flow == FLOW_JUMP_INDIRECT && i < promotion->count; i++)
        if (promotion->targets[i] == cfg->function)
            promotion->count = i;
    return promotion->count && !op_needs_flags(copy, op) && promotion->call.form.src != REG_STACK &&
           pick_register(copy, op->place, ~promotion->call.form.reads) != REG_NONE;
}

static bool targets_are_numbers(const Copy *copy, const Insn *call)
{
    return addresses_are_numbers(copy) && !insn_has(call, INSN_PC_RELATIVE);
}

// Without a `scratch` it borrows a register. Only a call gives up the red zone.
static void add_test(Probe *probe, const Insn *call, bool is_jump, Reg scratch, uint64_t target)
{
    if (targets_are_numbers(probe->copy, call)) {
        probe_add_ref(probe, code_compare_operand_number(call), REF_POINTER, target);
        return;
    }
    bool borrows = scratch == REG_NONE;
    Reg reg = borrows ? pick_register(probe->copy, probe->place, ~call->form.reads) : scratch;
    if (borrows && is_jump)
        probe_add(probe, code_grow_stack(RED_ZONE_BYTES));
    if (borrows)
        probe_add(probe, code_push(reg));
    probe_add_ref(probe, code_load_address(reg), REF_POINTER, target);
    probe_add_ref(probe, code_compare_operand(reg, call, probe->place.pushed), REF_OLD,
                  call->target);
    if (borrows)
        probe_add(probe, code_pop(reg));
    if (borrows && is_jump)
        probe_add(probe, code_grow_stack(-RED_ZONE_BYTES));
}

// It repeats what sets up the call in the node `indirect`, which ends with the call.
static void fill_direct_way(Copy *copy, uint32_t index, uint32_t indirect, uint64_t target)
{
    const Node original = *copy_node(copy, indirect);
    Place place = VEC_LAST(&original.ops).place;
    uint32_t after = original.next;
    VEC_APPEND(&copy_node(copy, index)->ops, original.ops.items, original.ops.count - 1);
    if (VEC_LAST(&original.ops).form.flow == FLOW_JUMP_INDIRECT) {
        after = copy_add_node(copy, place, NONE);
        copy_node(copy, after)->kind = BLOCK_EXIT;
        copy_node(copy, after)->address = target;
    } else {
        VEC_PUSH(
            &copy_node(copy, index)->ops,
            op_of_code(copy, code_call(), ROLE_CHANGED, (Ref){target, .kind = REF_CALLEE}, place));
    }
    copy_node(copy, index)->next = after;
    copy_node(copy, index)->leaving = place;
}

static void set_count(Node *node, uint64_t count)
{
    node->count = node->next_count = count;
}

// Returns how many of the node's ops are left before the tests.
static size_t promote(Copy *copy, uint32_t index, size_t at, const Promotion *promotion)
{
    const Insn *call = &promotion->call;
    bool is_jump = copy_node(copy, index)->ops.items[at].form.flow == FLOW_JUMP_INDIRECT;
    Scratch scratch = {REG_NONE, at};
    if (!targets_are_numbers(copy, call))
        scratch = find_scratch(copy, copy_node(copy, index), at, call->form.reads, false);
    uint32_t indirect = copy_split_node(copy, index, scratch.at);
    if (!is_jump)
        copy_split_after(copy, indirect, at - scratch.at);
    uint64_t left = copy_node(copy, index)->count;
    Probe probe = {copy, index, copy_node(copy, indirect)->start};
    for (size_t i = 0; i < promotion->count; i++) {
        uint64_t count = MIN(promotion->counts[i], left);
        uint32_t test = probe.node;
        add_test(&probe, call, is_jump, scratch.reg, promotion->targets[i]->address);
        uint32_t direct = probe_branch(&probe, IF_EQUAL).node;
        fill_direct_way(copy, direct, indirect, promotion->targets[i]->address);
        left -= count;
        copy_node(copy, test)->taken_count = count;
        copy_node(copy, test)->next_count = left;
        set_count(copy_node(copy, direct), count);
        set_count(copy_node(copy, probe.node), left);
    }
    set_count(copy_node(copy, indirect), left);
    return scratch.at;
}

void promote_calls(Copy *copy, const Heat *heat)
{
    for (uint32_t index = 0; index < copy->cfg->code_blocks; index++) {
        // Backwards, so that what is still to be looked at stays in this node.
        for (size_t at = copy_node(copy, index)->ops.count; at-- > 0;) {
            const Node *node = copy_node(copy, index);
            Promotion promotion;
            if (plan_promotion(copy, heat, &node->ops.items[at], node->count, &promotion))
                at = promote(copy, index, at, &promotion);
        }
    }
}
