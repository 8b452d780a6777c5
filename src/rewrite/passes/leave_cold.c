// Gives no copy to some blocks that never ran: a branch to one goes to the old body, which finishes
// the call. Another input takes many such branches, so those are kept that lead back to warm code,
// or to the return of a function that is often called.
#include "rewrite/passes/passes.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    LOOP_TRIPS = 8,  // for each call
    // An entry jump may cover the blocks that start this early.
    ENTRY_BYTES = 2 * MAX_INSN_BYTES,
};

// Their tests change the flags, which old code would have to be seen to overwrite.
static bool tests_jumps(const Cfg *cfg)
{
    VEC_EACH (jump, &cfg->jumps)
        if (jump->table != NONE && (jump->kind != JUMP_TABLE || jump->limit))
            return true;
    return false;
}

static bool is_exit(const Cfg *cfg, uint32_t block)
{
    return block != NONE && cfg->blocks.items[block].kind == BLOCK_EXIT;
}

static bool ends_call(const Cfg *cfg, const Block *block)
{
    const Step *last = cfg_last_step(cfg, block);
    return !(last->marks & STEP_NO_RETURN) && last->insn.form.flow != FLOW_STOP &&
           (block->next == NONE || is_exit(cfg, block->next) || is_exit(cfg, block->taken));
}

static bool is_goal(const Copy *copy, const Heat *heat, uint32_t block)
{
    uint64_t count = copy_node(copy, block)->count;
    uint64_t calls = copy->counts->calls;
    return count > heat->warm_count || count / LOOP_TRIPS >= MAX(calls, 1) ||
           (calls > heat->warm_count && ends_call(copy->cfg, &copy->cfg->blocks.items[block]));
}

// By block. The caller frees it.
static bool *find_ways_to_goals(const Copy *copy, const Heat *heat)
{
    const Cfg *cfg = copy->cfg;
    bool *leads = xcalloc(cfg->blocks.count, sizeof *leads);
    U32Vec pending = {0};
    for (uint32_t i = 0; i < cfg->code_blocks; i++)
        if (is_goal(copy, heat, i))
            VEC_PUSH(&pending, i);
    while (pending.count) {
        uint32_t index = VEC_POP(&pending);
        const Block *block = &cfg->blocks.items[index];
        if (!leads[index] && !block->is_pad && block->predecessor_count)
            VEC_APPEND(&pending, cfg->predecessors.items + block->first_predecessor,
                       block->predecessor_count);
        leads[index] = true;
    }
    VEC_FREE(&pending);
    return leads;
}

static void make_exit(Node *node, uint64_t address)
{
    node->ops.count = 0;
    *node = (Node){node->ops, address, NONE, NONE, NONE, BLOCK_EXIT, .start = node->start};
}

// A landing pad must lie in the copy, so it keeps a jump.
static void leave_from_pad(Copy *copy, uint32_t index)
{
    Place start = copy_node(copy, index)->start;
    uint32_t exit = copy_add_node(copy, start, NONE);
    make_exit(copy_node(copy, exit), start.origin);
    Node *pad = copy_node(copy, index);
    bool lands = pad->ops.count && pad->ops.items[0].form.traits & INSN_LANDING;
    pad->ops.count = 0;
    *pad = (Node){pad->ops, pad->address, exit, NONE, NONE, .start = start, .leaving = start};
    if (lands)
        probe_add(&(Probe){copy, index, start}, code_landing());
}

void leave_cold_blocks(Copy *copy, const Heat *heat)
{
    const Cfg *cfg = copy->cfg;
    if (tests_jumps(cfg))
        return;
    bool *is_kept = find_ways_to_goals(copy, heat);
    for (uint32_t i = 0; i < cfg->code_blocks; i++) {
        const Block *block = &cfg->blocks.items[i];
        if (!block->reached || copy_node(copy, i)->count || is_kept[i] ||
            block->address - cfg->function->address < ENTRY_BYTES)
            continue;
        if (block->is_pad)
            leave_from_pad(copy, i);
        else
            make_exit(copy_node(copy, i), block->address);
    }
    free(is_kept);
}
