#include "program/analysis.h"

void cfg_init(Cfg *cfg, const Program *program)
{
    *cfg = (Cfg){.program = program, .decoder = decoder_create()};
}

void clear_tables(Cfg *cfg)
{
    VEC_EACH (table, &cfg->tables) {
        VEC_FREE(&table->targets);
        VEC_FREE(&table->blocks);
    }
    cfg->tables.count = 0;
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

bool block_is_padding(const Cfg *cfg, const Block *block)
{
    for (uint32_t i = 0; !block->reached && i < block->count; i++)
        if (!insn_is_filler(&cfg->steps.items[block->first + i].insn))
            return false;
    return !block->reached;
}
