// Puts a profile's counts on a copy's nodes and edges. They are matched by address, so the profile
// may have cut the function into other blocks.
#include "rewrite/passes/passes.h"

static uint64_t edge_count(const Copy *copy, const Block *block, uint32_t to, bool falls_through)
{
    const Cfg *cfg = copy->cfg;
    uint64_t target = cfg->blocks.items[to].address;
    const BlockCount *from = counts_block_at(copy->counts, cfg_last_step(cfg, block)->insn.address);
    if (!from)
        return 0;
    if (falls_through && counts_block_at(copy->counts, target) == from && target != from->address)
        return from->count;
    return counts_edge(copy->counts, from->address, target);
}

static void count_node(Copy *copy, const Block *block, Node *node)
{
    const BlockCount *counted = counts_block_at(copy->counts, block->address);
    node->count = counted ? counted->count : 0;
    if (node->count == 0 || block->next == NONE)
        return;
    if (block->taken != NONE) {
        node->taken_count = edge_count(copy, block, block->taken, false);
        node->next_count = edge_count(copy, block, block->next, true);
    } else if (!(cfg_last_step(copy->cfg, block)->marks & STEP_NO_RETURN)) {
        node->next_count = node->count;
    }
}

static void add_edges_from(const FunctionCounts *counts, uint64_t from, Map *by_target)
{
    for (size_t i = VEC_LOWER_BOUND(&counts->edges, from);
         i < counts->edges.count && counts->edges.items[i].from == from; i++)
        *map_at(by_target, counts->edges.items[i].to) += counts->edges.items[i].count;
}

static void count_clone(Copy *copy, Clone *clone)
{
    const Cfg *cfg = copy->cfg;
    const Block *hub = &cfg->blocks.items[clone->table->hub];
    Node *node = copy_node(copy, clone->table->hub);
    Map by_target = {0};
    add_edges_from(copy->counts, 0, &by_target);
    for (uint32_t i = 0; i < hub->predecessor_count; i++) {
        uint32_t user = cfg->predecessors.items[hub->first_predecessor + i];
        const BlockCount *block = counts_block_at(
            copy->counts, cfg_last_step(cfg, &cfg->blocks.items[user])->insn.address);
        if (block)
            add_edges_from(copy->counts, block->address, &by_target);
        node->count += copy_node(copy, user)->count;
    }
    for (size_t i = 0; node->count && i < clone->entries.count; i++) {
        uint64_t *count = map_at(&by_target, clone->table->targets.items[i]);
        clone->counts.items[i] = *count;
        *count = 0;
    }
    map_deinit(&by_target);
}

void attach_counts(Copy *copy, const FunctionCounts *counts)
{
    const Cfg *cfg = copy->cfg;
    copy->counts = counts;
    for (uint32_t i = 0; i < cfg->code_blocks; i++)
        if (cfg->blocks.items[i].reached)
            count_node(copy, &cfg->blocks.items[i], copy_node(copy, i));
    VEC_EACH (clone, &copy->clones)
        count_clone(copy, clone);
}

// The count of the highest bucket that, with those above it, holds this much.
static uint64_t count_holding(const double executed[64], double amount)
{
    int bucket = 63;
    double sum = executed[bucket];
    while (bucket > 0 && sum < amount)
        sum += executed[--bucket];
    return (uint64_t)1 << bucket;
}

Heat measure_heat(const Profile *profile)
{
    // The bytes executed by blocks, in buckets by the power of two of their count.
    double executed[64] = {0};
    double total = 0;
    VEC_EACH (function, &profile->functions)
        VEC_EACH (block, &function->blocks)
            if (block->count) {
                double bytes = (double)block->count * block->size;
                executed[63 - __builtin_clzll(block->count)] += bytes;
                total += bytes;
            }
    const double hot_share = 0.99;
    const double very_hot_share = 0.75;
    uint64_t hot = count_holding(executed, hot_share * total);
    uint64_t very_hot = count_holding(executed, very_hot_share * total);
    return (Heat){profile, hot, very_hot / 4 > hot ? 4 * hot : very_hot, MAX(hot / 8, 1), false};
}
