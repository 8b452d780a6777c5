// A call to a linker stub becomes a call through the stub's slot. The loader still decides what the
// slot holds, so lazy binding and interposition work as before.
#include "rewrite/passes/passes.h"

static uint64_t slot_behind(const Copy *copy, uint64_t address)
{
    const Stub *stub = program_stub(copy->cfg->program, address);
    return stub && stub->is_plain ? stub->slot : 0;
}

static void bypass_tail_call(Copy *copy, uint32_t index)
{
    Node *node = copy_node(copy, index);
    if (node->next == NONE || node->taken != NONE || node->next_count == 0)
        return;
    const Node *exit = copy_node(copy, node->next);
    uint64_t slot = exit->kind == BLOCK_EXIT ? slot_behind(copy, exit->address) : 0;
    if (!slot)
        return;
    VEC_PUSH(&node->ops, op_of_code(copy, code_jump_through(), ROLE_CHANGED,
                                    (Ref){slot, .kind = REF_OLD}, node->leaving));
    node->next = NONE;
}

void bypass_plt(Copy *copy)
{
    for (uint32_t i = 0; i < copy->nodes.count; i++) {
        if (copy_node(copy, i)->count == 0)
            continue;
        VEC_EACH (op, &copy_node(copy, i)->ops) {
            uint64_t slot = op->ref.kind == REF_CALLEE ? slot_behind(copy, op->ref.target) : 0;
            if (slot)
                *op = op_of_code(copy, code_call_through(), ROLE_CHANGED,
                                 (Ref){slot, .kind = REF_OLD}, op->place);
        }
        bypass_tail_call(copy, i);
    }
}
