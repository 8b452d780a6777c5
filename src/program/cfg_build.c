// Runs the steps that build a Cfg, until its graph settles.
#include "program/analysis.h"

enum {
    MAX_UNSHARED_ENTRIES = 1 << 17,
    // Each round finds the switches nested in those of the last.
    MAX_ROUNDS = 64
};

static bool is_stray(const Cfg *cfg, const Block *block)
{
    return !block->reached && !block_is_padding(cfg, block);
}

static bool follows_call_that_never_returns(const Cfg *cfg, uint32_t step)
{
    while (step > 0 && insn_is_filler(&cfg->steps.items[step - 1].insn))
        step--;
    return step > 0 && cfg->steps.items[step - 1].marks & STEP_NO_RETURN;
}

static bool is_entered_from_outside(const Cfg *cfg, uint64_t address)
{
    References references = program_references(cfg->program, address, address + 1);
    VEC_EACH (reference, &references)
        if (reference->kind == REFER_SYMBOL || reference->kind == REFER_CALL ||
            ((reference->kind == REFER_JUMP || reference->kind == REFER_TABLE) &&
             !cfg_owns(cfg, reference->source)))
            return true;
    return false;
}

// Code that the graph does not reach may still be accounted for. It is added only now, since a
// root says "any register may hold anything", which would hide the bases of tables.
static bool add_roots(Cfg *cfg)
{
    bool changed = false;
    for (const Block *block = cfg->blocks.items; block < cfg->blocks.items + cfg->code_blocks;
         block++) {
        if (!block->reached &&
            (block->is_pad || is_entered_from_outside(cfg, block->address) ||
             (is_stray(cfg, block) && follows_call_that_never_returns(cfg, block->first)))) {
            cfg->steps.items[block->first].marks |= STEP_ROOT;
            changed = true;
        }
    }
    return changed;
}

static bool has_open_jump(const Cfg *cfg)
{
    VEC_EACH (jump, &cfg->jumps)
        if (cfg_jump_is_open(cfg, jump))
            return true;
    return false;
}

static bool follows_stray(const Cfg *cfg, const Block *block)
{
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (is_stray(cfg,
                     &cfg->blocks.items[cfg->predecessors.items[block->first_predecessor + i]]))
            return true;
    return false;
}

// What is still not reached can only be the target of a jump that is not resolved.
static bool add_strays_as_labels(Cfg *cfg)
{
    bool is_open = has_open_jump(cfg);
    bool changed = false;
    for (const Block *block = cfg->blocks.items; block < cfg->blocks.items + cfg->code_blocks;
         block++) {
        if (!is_stray(cfg, block))
            continue;
        if (!is_open)
            return leave_alone(cfg, SKIP_UNREACHED_BYTES);
        Step *first = &cfg->steps.items[block->first];
        if (!follows_stray(cfg, block) || first->marks & STEP_TARGET) {
            first->marks |= first->marks & STEP_LABEL ? STEP_ROOT : STEP_LABEL | STEP_TARGET;
            changed = true;
        }
    }
    return changed;
}

static bool settle_graph(Cfg *cfg)
{
    for (int round = 0; round < MAX_ROUNDS; round++) {
        build_graph(cfg);
        if (resolve_jumps(cfg) || connect_labels(cfg) || add_roots(cfg))
            continue;
        if (add_strays_as_labels(cfg)) {
            connect_labels(cfg);
            continue;
        }
        compute_liveness(cfg);
        if (cfg->skip || !drop_tables_with_live_flags(cfg))
            return cfg->skip == SKIP_NONE;
    }
    build_graph(cfg);
    return leave_alone(cfg, SKIP_TOO_LARGE);
}

SkipReason cfg_build(Cfg *cfg, const Function *function)
{
    cfg_reset(cfg, function);
    if (!decode_function(cfg))
        return cfg->skip;
    // A function that is left alone from here on still gets its blocks, for those who inspect it.
    if (attach_unwind_rows(cfg))
        attach_call_sites(cfg);
    mark_references(cfg);
    SkipReason known = cfg->skip;
    cfg->skip = SKIP_NONE;
    if (settle_graph(cfg) || cfg->skip == SKIP_UNREACHED_BYTES) {
        // A cause found in the data explains more than "nothing reaches these bytes".
        SkipReason vague = cfg->skip;
        cfg->skip = SKIP_NONE;
        if (check_data_references(cfg))
            cfg->skip = vague;
    }
    if (known)
        cfg->skip = known;
    return cfg->skip;
}

bool cfg_unshare_tables(Cfg *cfg)
{
    size_t shared = cfg->tables.count;
    bool *is_used = xcalloc(shared + 1, sizeof *is_used);
    size_t entries = 0;
    VEC_EACH (jump, &cfg->jumps) {
        if (jump->kind != JUMP_TABLE || jump->table == NONE)
            continue;
        const JumpTable *table = &cfg->tables.items[jump->table];
        if (is_used[jump->table] && (entries += table->targets.count) <= MAX_UNSHARED_ENTRIES) {
            JumpTable own = *table;
            own.targets = (U64Vec){0};
            own.blocks = (U32Vec){0};
            VEC_APPEND(&own.targets, table->targets.items, table->targets.count);
            jump->table = (uint32_t)cfg->tables.count;
            VEC_PUSH(&cfg->tables, own);
        } else {
            is_used[jump->table] = true;
        }
    }
    free(is_used);
    if (cfg->tables.count == shared)
        return false;
    build_graph(cfg);
    compute_liveness(cfg);
    return true;
}
