#include "rewrite/passes/function_order.h"

#include "rewrite/passes/order.h"

#include <assert.h>

// `target` is the address that the instruction names, or 0.
static void add_call(CallerProfile *summary, const Function *callee, uint64_t target,
                     uint64_t count, uint32_t offset)
{
    if (callee && count)
        VEC_PUSH(&summary->calls, {callee->address, count, offset, target == callee->address});
}

static void add_op_calls(const Copy *copy, const Profile *profile, const Op *op, uint64_t count,
                         uint32_t offset, CallerProfile *summary)
{
    const Program *program = copy->cfg->program;
    if (op->ref.kind == REF_CALLEE || op->ref.kind == REF_OLD) {
        Insn call = {.target = op->ref.target};
        call.form.traits = op->ref.kind == REF_OLD ? INSN_PC_RELATIVE : 0;
        add_call(summary, program_callee(program, &call), call.target, count, offset);
        return;
    }
    const Function *owner = program_function_at(program, op->place.origin);
    const FunctionCounts *counts = profile_function(profile, owner->address);
    const BlockCount *block = counts_block_at(counts, op->place.origin);
    for (size_t i = VEC_LOWER_BOUND(&counts->targets, op->place.origin);
         block && i < counts->targets.count && counts->targets.items[i].site == op->place.origin;
         i++)
        add_call(summary, program_function_starting(program, counts->targets.items[i].target), 0,
                 scale_count(counts->targets.items[i].count, count, block->count), offset);
}

static void add_tail_call(const Copy *copy, uint32_t to, uint64_t count, uint32_t offset,
                          CallerProfile *summary)
{
    if (to != NONE && copy_node(copy, to)->kind == BLOCK_EXIT)
        add_call(
            summary,
            program_callee(copy->cfg->program, &(Insn){.target = copy_node(copy, to)->address}),
            copy_node(copy, to)->address, count, offset);
}

void summarize_calls(const Copy *copy, const Heat *heat, CallerProfile *summary)
{
    summary->has_run = true;
    summary->entries = copy->counts->calls;
    uint32_t offset = 0;
    VEC_EACH (index, &copy->order) {
        const Node *node = copy_node(copy, *index);
        if (node->fragment != FRAGMENT_HOT)
            continue;
        summary->is_warm |= node->count >= heat->warm_count;

        VEC_EACH (op, &node->ops) {
            offset += op->code.size;
            if (form_is_call(&op->form) || op->form.flow == FLOW_JUMP_INDIRECT)
                add_op_calls(copy, heat->profile, op, node->count, offset, summary);
        }
        add_tail_call(copy, node->next, node->next_count, offset, summary);
        add_tail_call(copy, node->taken, node->taken_count, offset, summary);
    }
}

size_t find_caller_profile(const CallerProfile *functions, size_t count, uint64_t address)
{
    size_t at = lower_bound(functions, count, sizeof *functions, address);
    return at < count && functions[at].address == address ? at : count;
}

void count_remaining_calls(CallerProfile *functions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        functions[i].remaining = functions[i].entries;
    for (size_t i = 0; i < count; i++) {
        VEC_EACH (call, &functions[i].absorbed) {
            size_t callee = find_caller_profile(functions, count, call->callee);
            if (callee < count)
                functions[callee].remaining -= MIN(functions[callee].remaining, call->count);
        }
    }
}

uint64_t remaining_part(const CallerProfile *function, uint64_t count)
{
    return function->entries ? scale_count(count, function->remaining, function->entries) : count;
}

static void order_by_calls(const CallerProfile *functions, size_t count, uint32_t *order)
{
    VEC(OrderNode) nodes = {0};
    VEC(OrderEdge) edges = {0};
    for (uint32_t from = 0; from < count; from++) {
        const CallerProfile *caller = &functions[from];
        VEC_PUSH(&nodes, {MAX(caller->remaining, 1), MAX(caller->size, 1)});
        VEC_EACH (call, &caller->calls) {
            size_t to = find_caller_profile(functions, count, call->callee);
            if (to < count && caller->is_warm && functions[to].is_warm)
                VEC_PUSH(&edges, {from, (uint32_t)to, remaining_part(caller, call->count),
                                  MIN(call->offset, caller->size)});
        }
    }
    order_by_cdsort(&(OrderGraph){nodes.items, nodes.count, edges.items, edges.count}, order);
    VEC_FREE(&nodes);
    VEC_FREE(&edges);
}

// A profile has no times. But each function makes its calls much in the order of its hot code.
static void add_by_first_use(const CallerProfile *functions, size_t count, uint32_t root,
                             bool *is_seen, U32Vec *order)
{
    U32Vec pending = {0};
    VEC_PUSH(&pending, root);
    while (pending.count) {
        uint32_t index = VEC_POP(&pending);
        const CallerProfile *function = &functions[index];
        if (is_seen[index] || !function->has_run)
            continue;
        is_seen[index] = true;
        if (!function->is_warm)
            VEC_PUSH(order, index);
        for (size_t i = function->calls.count; i-- > 0;) {
            size_t callee = find_caller_profile(functions, count, function->calls.items[i].callee);
            if (callee < count)
                VEC_PUSH(&pending, (uint32_t)callee);
        }
    }
    VEC_FREE(&pending);
}

// First from those that only the loader or another file calls.
static void add_lukewarm(const CallerProfile *functions, size_t count, U32Vec *order)
{
    bool *is_called = xcalloc(count + 1, sizeof(bool));
    bool *is_seen = xcalloc(count, sizeof(bool));
    for (size_t i = 0; i < count; i++)
        VEC_EACH (call, &functions[i].calls)
            is_called[find_caller_profile(functions, count, call->callee)] = true;
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < count; i++)
            if (round || !is_called[i])
                add_by_first_use(functions, count, i, is_seen, order);
    free(is_seen);
    free(is_called);
}

void order_functions(const CallerProfile *functions, size_t count, uint32_t *order)
{
    order_by_calls(functions, count, order);
    U32Vec placed = {0};
    for (size_t i = 0; i < count; i++)
        if (functions[order[i]].is_warm)
            VEC_PUSH(&placed, order[i]);
    add_lukewarm(functions, count, &placed);
    for (uint32_t i = 0; i < count; i++)
        if (!functions[i].has_run)
            VEC_PUSH(&placed, i);
    assert(placed.count == count);
    for (size_t i = 0; i < placed.count; i++)
        order[i] = placed.items[i];
    VEC_FREE(&placed);
}
