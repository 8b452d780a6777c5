// Which registers and flags may still be read. The ABI is not trusted for registers: a compiler
// that sees both sides of a call keeps values in any that the callee leaves alone. So calls,
// returns and exits read them all. Flags do end at calls and returns, except where
// the file shows otherwise: see flags.c.
#include "program/analysis.h"

static uint32_t marks_of_function(const Cfg *cfg)
{
    uint32_t marks = 0;
    EACH_PART (part, cfg->program, cfg->function)
        marks |= part->marks;
    return marks;
}

static RegSet live_at_return(const Cfg *cfg)
{
    return marks_of_function(cfg) & PART_RETURNS_FLAGS ? REGS_ALL : REGS_GENERAL;
}

static RegSet flags_passed_by(const Cfg *cfg, const Insn *insn)
{
    return bitmap_has(&cfg->program->flag_passes, insn->address) ? REGS_FLAGS : 0;
}

// A callee may leave the flags as they are, for the caller to hand back.
static RegSet live_at_unknown_entry(const Cfg *cfg)
{
    return cfg->program->pointers_read_flags ? REGS_ALL : live_at_return(cfg);
}

static RegSet live_at_entry_of(const Cfg *cfg, uint64_t address)
{
    const Part *part = program_part_at(cfg->program, address);
    if (part && part->marks & PART_STUBS)
        return live_at_unknown_entry(cfg);
    bool ordinary = part && part->start == address &&
                    !(part->marks & (PART_READS_FLAGS | PART_RETURNS_FLAGS | PART_IRREGULAR));
    return ordinary ? REGS_GENERAL : REGS_ALL;
}

static RegSet live_at_exit(const Cfg *cfg, const Block *from, uint64_t address)
{
    const Step *last = from->count ? cfg_last_step(cfg, from) : NULL;
    // A table leads to the end of the function for the cases that cannot happen.
    if (!last && cfg_owns(cfg, address - 1))
        return REGS_GENERAL;
    if (last && last->marks & STEP_NO_RETURN)
        return REGS_GENERAL;
    bool is_tail_call = last && last->insn.target == address && cfg_has_no_frame(cfg, last);
    return is_tail_call ? live_at_entry_of(cfg, address) | live_at_return(cfg) : REGS_ALL;
}

RegSet cfg_live_on_edge(const Cfg *cfg, const Block *from, const Block *to)
{
    return to->kind == BLOCK_EXIT ? live_at_exit(cfg, from, to->address) : to->live_in;
}

static const IndirectJump *jump_at(const Cfg *cfg, uint32_t step)
{
    size_t low = 0;
    for (size_t high = cfg->jumps.count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (cfg->jumps.items[middle].step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return &cfg->jumps.items[low];
}

// What is live on the way out of the graph, at the end of a block with no successor there.
static RegSet live_on_leaving(const Cfg *cfg, const Block *block)
{
    const Step *last = cfg_last_step(cfg, block);
    if (last->insn.form.flow == FLOW_RETURN)
        return live_at_return(cfg) | flags_passed_by(cfg, &last->insn);
    if (last->insn.form.flow != FLOW_JUMP_INDIRECT)
        return 0;
    const IndirectJump *jump = jump_at(cfg, block->first + block->count - 1);
    if (jump->kind == JUMP_TABLE)
        return jump->limit ? REGS_GENERAL : 0;
    // Targets that were not found are taken to use the flags as the known ones do.
    if (jump->table != NONE)
        return REGS_GENERAL;
    bool is_tail_call = jump->kind == JUMP_POINTER && cfg_has_no_frame(cfg, last);
    return is_tail_call ? live_at_unknown_entry(cfg) | flags_passed_by(cfg, &last->insn) : REGS_ALL;
}

static RegSet live_out(const Cfg *cfg, const Block *block, RegSet *at_pads)
{
    RegSet live = block->count ? live_on_leaving(cfg, block) : 0;
    *at_pads = 0;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        uint32_t index = cfg->successors.items[block->first_successor + i];
        const Block *to = &cfg->blocks.items[index];
        if (to->is_pad)
            *at_pads |= to->live_in & REGS_GENERAL;
        if (block->kind == BLOCK_HUB || index == block->next || index == block->taken)
            live |= cfg_live_on_edge(cfg, block, to);
    }
    return live;
}

static RegSet live_before_step(const Cfg *cfg, const Block *block, uint32_t step)
{
    RegSet at_pads = 0;
    RegSet live = live_out(cfg, block, &at_pads);
    for (uint32_t i = block->count; i > 0 && block->first + i > step; i--) {
        const Insn *insn = &cfg->steps.items[block->first + i - 1].insn;
        if (insn->form.flow == FLOW_CALL)
            live = live_at_entry_of(cfg, insn->target) | flags_passed_by(cfg, insn);
        else if (insn->form.flow == FLOW_CALL_INDIRECT)
            live = live_at_unknown_entry(cfg) | flags_passed_by(cfg, insn);
        else
            live = (live & ~insn->form.kills) | insn->form.reads;
    }
    return live | at_pads | reg_bit(REG_STACK);
}

RegSet cfg_live_before(const Cfg *cfg, uint32_t step)
{
    return live_before_step(cfg, &cfg->blocks.items[cfg->steps.items[step].block], step);
}

// A hub, or a block with many landing pads, has too many successors to be visited for each.
static bool may_learn(const Block *from, uint32_t to, RegSet live)
{
    if (from->kind == BLOCK_HUB)
        return live & ~from->live_in;
    return to == from->next || to == from->taken || live & REGS_GENERAL & ~from->live_in;
}

void compute_liveness(Cfg *cfg)
{
    uint32_t count = (uint32_t)cfg->blocks.count;
    bool *queued = xcalloc(count, sizeof *queued);
    U32Vec pending = {0};
    for (uint32_t i = 0; i < count; i++) {
        Block *block = &cfg->blocks.items[i];
        block->live_in = block->kind == BLOCK_EXIT ? REGS_ALL : 0;
        queued[i] = block->kind != BLOCK_EXIT;
        if (queued[i])
            VEC_PUSH(&pending, i);
    }
    while (pending.count) {
        uint32_t index = VEC_POP(&pending);
        Block *block = &cfg->blocks.items[index];
        queued[index] = false;
        RegSet live = live_before_step(cfg, block, block->first);
        if (live == block->live_in)
            continue;
        block->live_in = live;
        for (uint32_t i = 0; i < block->predecessor_count; i++) {
            uint32_t from = cfg->predecessors.items[block->first_predecessor + i];
            if (!queued[from] && may_learn(&cfg->blocks.items[from], index, live)) {
                VEC_PUSH(&pending, from);
                queued[from] = true;
            }
        }
    }
    VEC_FREE(&pending);
    free(queued);
}
