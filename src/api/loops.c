// The lists that describe each loop.
#include "api/cfg.h"

static const HoneLoop *loop_of(const HoneCfg *cfg, uint32_t index)
{
    return index == NONE ? NULL : &cfg->loops[index];
}

static void add_to_extent(HoneLoop *loop, HoneExtent extent, const HoneBlock *block)
{
    HoneRange range = hone_block_range(block);
    RangeList *ranges = &loop->extents[extent].ranges;
    VEC_PUSH(&loop->extents[extent].blocks, block);
    if (ranges->count && VEC_LAST(ranges).end.value == range.start.value)
        VEC_LAST(ranges).end = range.end;
    else
        VEC_PUSH(ranges, range);
}

static void add_edge(HoneCfg *cfg, uint32_t innermost, const HoneEdge *edge)
{
    const LoopForest *forest = &cfg->forest;
    uint32_t to = (uint32_t)hone_block_index(edge->to);
    uint32_t loop = innermost;
    for (; loop != NONE && !loop_holds(forest, loop, to); loop = forest->loops.items[loop].parent)
        VEC_PUSH(&cfg->loops[loop].exits, edge);
    if (loop != NONE && loop == forest->innermost.items[to] && forest->enters.items[to])
        VEC_PUSH(&cfg->loops[loop].back_edges, edge);
}

static void add_block(HoneCfg *cfg, const HoneBlock *block)
{
    const LoopForest *forest = &cfg->forest;
    uint32_t innermost = forest->innermost.items[hone_block_index(block)];
    if (innermost == NONE)
        return;
    if (forest->enters.items[hone_block_index(block)])
        VEC_PUSH(&cfg->loops[innermost].entries, block);
    add_to_extent(&cfg->loops[innermost], HONE_WITHOUT_SUBLOOPS, block);
    for (uint32_t loop = innermost; loop != NONE; loop = forest->loops.items[loop].parent)
        add_to_extent(&cfg->loops[loop], HONE_WITH_SUBLOOPS, block);
    for (uint32_t i = 0; i < block->successor_count; i++)
        add_edge(cfg, innermost, hone_block_successor(block, i));
}

static bool find_forest(HoneCfg *cfg)
{
    uint32_t count = (uint32_t)cfg->blocks.count;
    uint32_t *first_edge = xcalloc(count + 1 + cfg->edges.count, sizeof *first_edge);
    uint32_t *targets = first_edge + count + 1;
    for (uint32_t i = 0; i < count; i++)
        first_edge[i] = cfg->blocks.items[i].first_successor;
    first_edge[count] = (uint32_t)cfg->edges.count;
    for (size_t i = 0; i < cfg->edges.count; i++)
        targets[i] = (uint32_t)(cfg->edges.items[i].to - cfg->blocks.items);
    bool found = find_loops(&(Graph){count, cfg->entry, first_edge, targets}, &cfg->forest);
    free(first_edge);
    return found;
}

bool cfg_find_loops(HoneCfg *cfg)
{
    if (!find_forest(cfg))
        return false;
    size_t count = cfg->forest.loops.count;
    if (count == 0)
        return true;
    cfg->loops = xcalloc(count, sizeof *cfg->loops);
    for (size_t i = 0; i < count; i++) {
        uint32_t parent = cfg->forest.loops.items[i].parent;
        cfg->loops[i].cfg = cfg;
        if (parent != NONE)
            VEC_PUSH(&cfg->loops[parent].children, &cfg->loops[i]);
    }
    VEC_EACH (block, &cfg->blocks)
        add_block(cfg, block);
    return true;
}

void cfg_free_loops(HoneCfg *cfg)
{
    for (size_t i = 0; cfg->loops && i < cfg->forest.loops.count; i++) {
        HoneLoop *loop = &cfg->loops[i];
        VEC_FREE(&loop->children);
        VEC_FREE(&loop->entries);
        VEC_FREE(&loop->back_edges);
        VEC_FREE(&loop->exits);
        for (size_t extent = 0; extent < COUNT_OF(loop->extents); extent++) {
            VEC_FREE(&loop->extents[extent].blocks);
            VEC_FREE(&loop->extents[extent].ranges);
        }
    }
    free(cfg->loops);
    loop_forest_deinit(&cfg->forest);
}

const HoneLoop *hone_cfg_loop(const HoneCfg *cfg, size_t index)
{
    return index < cfg->forest.loops.count ? &cfg->loops[index] : NULL;
}

const HoneLoop *hone_block_loop(const HoneBlock *block)
{
    return loop_of(block->cfg, block->cfg->forest.innermost.items[hone_block_index(block)]);
}

const HoneLoop *hone_cfg_loop_at(const HoneCfg *cfg, HoneFileAddress address)
{
    const HoneBlock *block = hone_cfg_block_at(cfg, address);
    return block ? hone_block_loop(block) : NULL;
}

size_t hone_loop_index(const HoneLoop *loop)
{
    return (size_t)(loop - loop->cfg->loops);
}

unsigned hone_loop_depth(const HoneLoop *loop)
{
    return loop->cfg->forest.loops.items[hone_loop_index(loop)].depth;
}

const HoneLoop *hone_loop_parent(const HoneLoop *loop)
{
    return loop_of(loop->cfg, loop->cfg->forest.loops.items[hone_loop_index(loop)].parent);
}

const HoneLoop *hone_loop_child(const HoneLoop *loop, size_t index)
{
    return ITEM_OR_NULL(&loop->children, index);
}

const HoneBlock *hone_loop_entry(const HoneLoop *loop, size_t index)
{
    return ITEM_OR_NULL(&loop->entries, index);
}

const HoneEdge *hone_loop_back_edge(const HoneLoop *loop, size_t index)
{
    return ITEM_OR_NULL(&loop->back_edges, index);
}

const HoneEdge *hone_loop_exit(const HoneLoop *loop, size_t index)
{
    return ITEM_OR_NULL(&loop->exits, index);
}

const HoneBlock *hone_loop_block(const HoneLoop *loop, HoneExtent extent, size_t index)
{
    return ITEM_OR_NULL(&loop->extents[extent != HONE_WITH_SUBLOOPS].blocks, index);
}

const HoneRange *hone_loop_range(const HoneLoop *loop, HoneExtent extent, size_t index)
{
    return ADDRESS_OR_NULL(&loop->extents[extent != HONE_WITH_SUBLOOPS].ranges, index);
}
