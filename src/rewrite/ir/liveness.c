// Nothing is dead by convention: whatever leaves the copy may read any register, unless its first
// instructions are seen to overwrite it. An unwinder may read the saved registers at any time.
#include "rewrite/ir/flow.h"

enum {
    SUMMARY_INSNS = 24,
    REGS_ALWAYS_LIVE = REGS_GENERAL & ~REGS_CALLER_SAVED,
};

static RegSet read_by_callee(const Cfg *cfg, uint64_t address)
{
    RegSet reads = 0;
    RegSet dead = 0;
    Insn insn;
    for (int i = 0;
         i < SUMMARY_INSNS && elf_decode(&cfg->program->elf, cfg->decoder, address, &insn) &&
         insn.form.flow <= FLOW_NOP;
         i++, address = insn_end(&insn)) {
        reads |= insn.form.reads;
        dead |= insn.form.kills & ~reads;
    }
    return REGS_ALL & ~dead;
}

// What a node reads before writing it, and what is dead at its start whatever follows it.
typedef struct {
    RegSet reads, kills;
} Effect;

static Effect effect_of(const Copy *copy, const Node *node, bool is_own)
{
    Effect effect = {.reads = node->kind == BLOCK_EXIT && !is_own ? REGS_ALL : 0};
    if (node->taken != NONE)
        effect.reads = node->rigid ? node->rigid->form.reads : REGS_FLAGS;
    for (size_t i = node->ops.count; i-- > 0;) {
        const Op *op = &node->ops.items[i];
        Effect own = {op->form.reads, op->form.kills};
        if (is_own)
            own.kills |= form_is_call(&op->form) ? REGS_ALL : 0;
        else if (op->ref.kind == REF_CALLEE)
            own = (Effect){read_by_callee(copy->cfg, op->ref.target), REGS_ALL};
        else if (op->form.flow > FLOW_NOP)
            own.reads = REGS_ALL;
        effect = (Effect){(effect.reads & ~own.kills) | own.reads, effect.kills | own.kills};
    }
    return effect;
}

static RegSet *solve(const Copy *copy, bool is_own)
{
    size_t count = copy->nodes.count;
    Effect *effects = xcalloc(count, sizeof *effects);
    RegSet *live = xcalloc(count, sizeof *live);
    for (uint32_t i = 0; i < count; i++) {
        effects[i] = effect_of(copy, copy_node(copy, i), is_own);
        live[i] = effects[i].reads | (is_own ? 0 : REGS_ALWAYS_LIVE);
    }
    U32Vec successors = {0};
    for (RegSet added = 1; added;) {
        added = 0;
        for (uint32_t i = (uint32_t)count; i-- > 0;) {
            successors.count = 0;
            node_successors(copy, copy_node(copy, i), &successors);
            VEC_EACH (to, &successors) {
                added |= live[*to] & ~effects[i].kills & ~live[i];
                live[i] |= live[*to] & ~effects[i].kills;
            }
        }
    }
    VEC_FREE(&successors);
    free(effects);
    return live;
}

RegSet *copy_liveness(const Copy *copy)
{
    return solve(copy, false);
}

RegSet *copy_own_reads(const Copy *copy)
{
    return solve(copy, true);
}
