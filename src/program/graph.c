// Cuts a function's steps into blocks, and joins them.
#include "program/analysis.h"

static uint32_t add_block(Cfg *cfg, BlockKind kind, uint64_t address, uint32_t first)
{
    VEC_PUSH(&cfg->blocks,
             {address, first, .next = NONE, .taken = NONE, .table = NONE, .kind = (uint8_t)kind});
    return (uint32_t)cfg->blocks.count - 1;
}

static void cut_blocks(Cfg *cfg)
{
    cfg->blocks.count = 0;
    for (uint32_t i = 0; i < cfg->steps.count; i++) {
        Step *step = &cfg->steps.items[i];
        if (step->marks & STEP_LEADS)
            add_block(cfg, BLOCK_CODE, step->insn.address, i);
        step->block = (uint32_t)cfg->blocks.count - 1;
        VEC_LAST(&cfg->blocks).count++;
    }
    cfg->code_blocks = (uint32_t)cfg->blocks.count;
    cfg->entry = cfg_block_at(cfg, cfg->function->address);
    VEC_EACH (site, &cfg->sites)
        if (site->pad != NONE)
            cfg->blocks.items[cfg->steps.items[site->pad].block].is_pad = true;
}

static uint32_t exit_to(Cfg *cfg, Map *exits, uint64_t address)
{
    uint64_t *known = map_at(exits, address);
    if (*known == 0)
        *known = add_block(cfg, BLOCK_EXIT, address, NONE);
    return (uint32_t)*known;
}

static uint32_t block_for(Cfg *cfg, Map *exits, uint64_t address)
{
    uint32_t block = cfg_block_at(cfg, address);
    return block != NONE ? block : exit_to(cfg, exits, address);
}

// An inlined body belongs to its callee, so its host's graph steps over it, as over a call.
static uint32_t step_over_inlined(const Cfg *cfg, const Block *block, uint32_t next)
{
    for (uint32_t i = 0;
         next != NONE && cfg->blocks.items[next].kind == BLOCK_EXIT && i < block->count; i++) {
        uint32_t back = inlined_return_named(cfg, &cfg->steps.items[block->first + i]);
        next = back == NONE ? next : cfg->steps.items[back].block;
    }
    return next;
}

static void link_code_block(Cfg *cfg, Map *exits, uint32_t index)
{
    const Step *last = cfg_last_step(cfg, &cfg->blocks.items[index]);
    uint64_t after = insn_end(&last->insn);
    uint32_t next = NONE;
    uint32_t taken = NONE;
    if (last->insn.form.flow == FLOW_JUMP)
        next = block_for(cfg, exits, last->insn.target);
    else if (last->insn.form.flow == FLOW_BRANCH)
        taken = block_for(cfg, exits, last->insn.target);
    if (last->marks & STEP_NO_RETURN)
        next = exit_to(cfg, exits, after);
    else if (insn_continues(&last->insn))
        next = index + 1 < cfg->code_blocks && cfg->blocks.items[index + 1].address == after
                   ? index + 1
                   : block_for(cfg, exits, after);
    if (cfg->program->is_output)
        next = step_over_inlined(cfg, &cfg->blocks.items[index], next);
    cfg->blocks.items[index].next = next;
    cfg->blocks.items[index].taken = taken;
}

static void link_tables(Cfg *cfg, Map *exits)
{
    VEC_EACH (table, &cfg->tables) {
        table->hub = add_block(cfg, BLOCK_HUB, 0, NONE);
        VEC_LAST(&cfg->blocks).table = (uint32_t)(table - cfg->tables.items);
        table->blocks.count = 0;
        VEC_EACH (target, &table->targets)
            VEC_PUSH(&table->blocks, block_for(cfg, exits, *target));
    }
    VEC_EACH (jump, &cfg->jumps)
        if (jump->table != NONE)
            cfg->blocks.items[cfg->steps.items[jump->step].block].next =
                cfg->tables.items[jump->table].hub;
}

// `last_source` says, for each block, 1 more than the last block that was given an edge to it.
static void add_successor(Cfg *cfg, uint32_t *last_source, uint32_t from, uint32_t to)
{
    if (to == NONE || last_source[to] == from + 1)
        return;
    last_source[to] = from + 1;
    VEC_PUSH(&cfg->successors, to);
    cfg->blocks.items[from].successor_count++;
    cfg->blocks.items[to].predecessor_count++;
}

static void list_successors(Cfg *cfg, uint32_t *last_source, uint32_t index)
{
    Block *block = &cfg->blocks.items[index];
    block->first_successor = (uint32_t)cfg->successors.count;
    add_successor(cfg, last_source, index, block->next);
    add_successor(cfg, last_source, index, block->taken);
    if (block->kind == BLOCK_HUB)
        VEC_EACH (target, &cfg->tables.items[block->table].blocks)
            add_successor(cfg, last_source, index, *target);
    for (uint32_t i = 0; cfg->has_lsda && i < block->count; i++) {
        uint32_t site = cfg->steps.items[block->first + i].site;
        uint32_t pad = site == NONE ? NONE : cfg->sites.items[site].pad;
        if (pad != NONE)
            add_successor(cfg, last_source, index, cfg->steps.items[pad].block);
    }
}

static void list_edges(Cfg *cfg)
{
    uint32_t count = (uint32_t)cfg->blocks.count;
    uint32_t *last_source = xcalloc(count, sizeof *last_source);
    cfg->successors.count = 0;
    for (uint32_t i = 0; i < count; i++)
        list_successors(cfg, last_source, i);
    free(last_source);

    VEC_ZEROED(&cfg->predecessors, cfg->successors.count);
    uint32_t total = 0;
    VEC_EACH (block, &cfg->blocks) {
        block->first_predecessor = total;
        total += block->predecessor_count;
        block->predecessor_count = 0;
    }
    for (uint32_t from = 0; from < count; from++) {
        const Block *block = &cfg->blocks.items[from];
        for (uint32_t i = 0; i < block->successor_count; i++) {
            Block *to = &cfg->blocks.items[cfg->successors.items[block->first_successor + i]];
            cfg->predecessors.items[to->first_predecessor + to->predecessor_count++] = from;
        }
    }
}

static void reach(Cfg *cfg, U32Vec *pending, uint32_t block)
{
    if (!cfg->blocks.items[block].reached) {
        cfg->blocks.items[block].reached = true;
        VEC_PUSH(pending, block);
    }
}

static void find_reached(Cfg *cfg)
{
    U32Vec pending = {0};
    reach(cfg, &pending, cfg->entry);
    for (uint32_t i = 0; i < cfg->code_blocks; i++)
        if (cfg->steps.items[cfg->blocks.items[i].first].marks & STEP_ROOT)
            reach(cfg, &pending, i);
    while (pending.count) {
        const Block *block = &cfg->blocks.items[VEC_POP(&pending)];
        for (uint32_t i = 0; i < block->successor_count; i++)
            reach(cfg, &pending, cfg->successors.items[block->first_successor + i]);
    }
    VEC_FREE(&pending);
}

void build_graph(Cfg *cfg)
{
    Map exits = {0};
    cut_blocks(cfg);
    for (uint32_t i = 0; i < cfg->code_blocks; i++)
        link_code_block(cfg, &exits, i);
    link_tables(cfg, &exits);
    map_deinit(&exits);
    list_edges(cfg);
    find_reached(cfg);
}
