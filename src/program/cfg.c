#include "program/analysis.h"

enum {
    // Each round finds the switches nested in those of the last.
    MAX_ROUNDS = 64
};

void cfg_init(Cfg *cfg, const Program *program)
{
    *cfg = (Cfg){.program = program, .decoder = decoder_create()};
}

void cfg_deinit(Cfg *cfg)
{
    clear_tables(cfg);
    decoder_destroy(cfg->decoder);
    VEC_FREE(&cfg->steps);
    VEC_FREE(&cfg->step_index);
    VEC_FREE(&cfg->blocks);
    VEC_FREE(&cfg->successors);
    VEC_FREE(&cfg->predecessors);
    VEC_FREE(&cfg->jumps);
    VEC_FREE(&cfg->tables);
    VEC_FREE(&cfg->sites);
    cfi_table_deinit(&cfg->cfi);
    lsda_deinit(&cfg->lsda);
}

void cfg_reset(Cfg *cfg, const Function *function)
{
    clear_tables(cfg);
    cfi_table_clear(&cfg->cfi);
    lsda_deinit(&cfg->lsda);
    cfg->function = function;
    cfg->skip = SKIP_NONE;
    cfg->steps.count = cfg->blocks.count = cfg->jumps.count = cfg->sites.count = 0;
    cfg->step_index.count = cfg->code_blocks = 0;
    cfg->cie = NULL;
    cfg->has_lsda = false;
}

bool leave_alone(Cfg *cfg, SkipReason reason)
{
    if (cfg->skip == SKIP_NONE)
        cfg->skip = reason;
    return false;
}

static bool is_stray(const Cfg *cfg, const Block *block)
{
    for (uint32_t i = 0; !block->reached && i < block->count; i++)
        if (!insn_is_filler(&cfg->steps.items[block->first + i].insn))
            return true;
    return false;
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

bool cfg_jump_is_open(const Cfg *cfg, const IndirectJump *jump)
{
    const Step *step = &cfg->steps.items[jump->step];
    if (jump->kind == JUMP_TABLE)
        return jump->limit != 0;
    // With no frame and no label to go to, a jump to a pointer is a tail call.
    if (jump->kind == JUMP_POINTER)
        return jump->table != NONE || !cfg_has_no_frame(cfg, step);
    return jump->kind != JUMP_UNSEEN;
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

uint32_t cfg_step_at(const Cfg *cfg, uint64_t address)
{
    if (address - cfg->function->address < cfg->step_index.count)
        return cfg->step_index.items[address - cfg->function->address] - 1;
    size_t at = VEC_LOWER_BOUND(&cfg->steps, address);
    bool found = at < cfg->steps.count && cfg->steps.items[at].insn.address == address;
    return found ? (uint32_t)at : NONE;
}

uint32_t cfg_block_at(const Cfg *cfg, uint64_t address)
{
    uint32_t step = cfg_step_at(cfg, address);
    return step == NONE ? NONE : cfg->steps.items[step].block;
}

bool cfg_owns(const Cfg *cfg, uint64_t address)
{
    return program_function_at(cfg->program, address) == cfg->function;
}

uint32_t cfg_block_size(const Cfg *cfg, const Block *block)
{
    return (uint32_t)(insn_end(&cfg_last_step(cfg, block)->insn) - block->address);
}

bool cfg_has_no_frame(const Cfg *cfg, const Step *step)
{
    return step->row != NONE && row_has_no_frame(&cfg->cfi.rows.items[step->row]);
}

bool is_return_address(const Cfg *cfg, uint32_t step)
{
    const Step *before = step > 0 ? &cfg->steps.items[step - 1] : NULL;
    return before && insn_is_call(&before->insn) && !(before->marks & STEP_NO_RETURN) &&
           insn_end(&before->insn) == before[1].insn.address;
}
