// Most blocks are a few instructions long, and their hashes repeat. So matching starts from those
// whose hash is unique on both sides, and grows outwards along edges and to neighbours, where an
// equal hash is evidence enough. Then it does the same with weaker evidence.
#include "profile/match/blocks.h"

#include "profile/block_hash.h"
#include "profile/match/partners.h"

enum {
    ANCHOR_BYTES = 16  // a shorter block may be unique by chance
};

typedef struct {
    const FunctionCounts *old;
    const Cfg *cfg;
    U32Vec old_hashes, new_hashes;
    BlockMatch match;
    U32Vec paired;  // old blocks, in the order found
} Matcher;

static void pair(Matcher *matcher, uint32_t old, uint32_t new)
{
    matcher->match.to_new[old] = new;
    matcher->match.to_old[new] = old;
    VEC_PUSH(&matcher->paired, old);
}

static bool can_pair(const Matcher *matcher, uint32_t old, uint32_t new, uint32_t mask)
{
    if (old >= matcher->old_hashes.count || new >= matcher->new_hashes.count)
        return false;
    uint32_t old_hash = matcher->old_hashes.items[old];
    uint32_t new_hash = matcher->new_hashes.items[new];
    return matcher->match.to_new[old] == NONE && matcher->match.to_old[new] == NONE && old_hash &&
           new_hash && !((old_hash ^ new_hash) & mask);
}

// The next block that is not padding, in the direction of `step`. It may be out of range.
static uint32_t neighbour(const U32Vec *hashes, uint32_t block, int step)
{
    do
        block += (uint32_t)step;
    while (block < hashes->count && !hashes->items[block]);
    return block;
}

static bool pair_all_if_unchanged(Matcher *matcher)
{
    uint32_t old = neighbour(&matcher->old_hashes, NONE, 1);
    uint32_t new = neighbour(&matcher->new_hashes, NONE, 1);
    while (can_pair(matcher, old, new, HASH_STRICT)) {
        pair(matcher, old, new);
        old = neighbour(&matcher->old_hashes, old, 1);
        new = neighbour(&matcher->new_hashes, new, 1);
    }
    if (old == matcher->old_hashes.count && new == matcher->new_hashes.count)
        return true;
    VEC_EACH (each, &matcher->paired) {
        matcher->match.to_old[matcher->match.to_new[*each]] = NONE;
        matcher->match.to_new[*each] = NONE;
    }
    matcher->paired.count = 0;
    return false;
}

static Map index_free_blocks(const U32Vec *hashes, const uint32_t *partners, uint32_t mask)
{
    Map index = {0};
    for (uint32_t i = 0; i < hashes->count; i++)
        if (hashes->items[i] && partners[i] == NONE)
            claim(&index, hashes->items[i] & mask, i);
    return index;
}

static void pair_unique(Matcher *matcher, uint32_t mask, uint32_t least_size)
{
    Map olds = index_free_blocks(&matcher->old_hashes, matcher->match.to_new, mask);
    Map news = index_free_blocks(&matcher->new_hashes, matcher->match.to_old, mask);
    for (uint32_t i = 0; i < matcher->old_hashes.count; i++) {
        uint32_t key = matcher->old_hashes.items[i] & mask;
        uint32_t new = sole_owner(&news, key);
        if (sole_owner(&olds, key) == i && new != NONE &&
            matcher->old->blocks.items[i].size >= least_size)
            pair(matcher, i, new);
    }
    map_deinit(&olds);
    map_deinit(&news);
}

static uint32_t old_block_at(const Matcher *matcher, uint64_t address)
{
    const BlockCount *block = counts_block_at(matcher->old, address);
    if (!block)
        return NONE;
    uint32_t index = (uint32_t)(block - matcher->old->blocks.items);
    return block->hash ? index : neighbour(&matcher->old_hashes, index, 1);
}

static uint32_t past_padding(const Matcher *matcher, uint32_t block)
{
    bool is_padding = block < matcher->new_hashes.count && !matcher->new_hashes.items[block];
    return is_padding ? neighbour(&matcher->new_hashes, block, 1) : block;
}

// Pairs an old block with the one successor of `from` that it can be.
static void pair_with_successor(Matcher *matcher, uint32_t old, const Block *from, uint32_t mask)
{
    if (old >= matcher->old_hashes.count || matcher->match.to_new[old] != NONE)
        return;
    uint32_t found = NONE;
    for (uint32_t i = 0; i < from->successor_count; i++) {
        uint32_t new =
            past_padding(matcher, matcher->cfg->successors.items[from->first_successor + i]);
        if (!can_pair(matcher, old, new, mask) || matcher->cfg->blocks.items[new].is_pad)
            continue;
        if (found != NONE)
            return;
        found = new;
    }
    if (found != NONE)
        pair(matcher, old, found);
}

static void follow_edges(Matcher *matcher, uint64_t source, const Block *from, uint32_t mask)
{
    const FunctionCounts *old = matcher->old;
    for (size_t i = VEC_LOWER_BOUND(&old->edges, source);
         i < old->edges.count && old->edges.items[i].from == source; i++)
        pair_with_successor(matcher, old_block_at(matcher, old->edges.items[i].to), from, mask);
}

static void grow_from(Matcher *matcher, uint32_t old, uint32_t mask)
{
    const Block *blocks = matcher->cfg->blocks.items;
    uint32_t new = matcher->match.to_new[old];
    const Block *from = &blocks[new];
    if (from->next != NONE && blocks[from->next].kind == BLOCK_HUB)
        from = &blocks[from->next];
    follow_edges(matcher, matcher->old->blocks.items[old].address, from, mask);
    for (int step = -1; mask && step <= 1; step += 2) {
        uint32_t old_next = neighbour(&matcher->old_hashes, old, step);
        uint32_t new_next = neighbour(&matcher->new_hashes, new, step);
        if (can_pair(matcher, old_next, new_next, mask))
            pair(matcher, old_next, new_next);
    }
}

static void grow(Matcher *matcher, uint32_t mask)
{
    VEC_EACH (table, &matcher->cfg->tables)
        if (mask)
            follow_edges(matcher, 0, &matcher->cfg->blocks.items[table->hub], mask);
    for (size_t i = 0; i < matcher->paired.count; i++)
        grow_from(matcher, matcher->paired.items[i], mask);
}

static void pair_edited(Matcher *matcher)
{
    uint32_t entry = old_block_at(matcher, matcher->old->address);
    if (can_pair(matcher, entry, matcher->cfg->entry, 0))
        pair(matcher, entry, matcher->cfg->entry);
    const uint32_t least_sizes[] = {ANCHOR_BYTES, 0};
    for (size_t i = 0; i < COUNT_OF(least_sizes); i++) {
        pair_unique(matcher, HASH_STRICT, least_sizes[i]);
        grow(matcher, HASH_STRICT);
        pair_unique(matcher, HASH_LOOSE, ANCHOR_BYTES);
        grow(matcher, HASH_LOOSE);
    }
    // What is left in the same place is the same block, edited.
    grow(matcher, 0);
}

BlockMatch match_blocks(const FunctionCounts *old, const Cfg *cfg)
{
    Matcher matcher = {old, cfg,
                       .match = {no_partners(old->blocks.count), no_partners(cfg->blocks.count)}};
    VEC_EACH (block, &old->blocks)
        VEC_PUSH(&matcher.old_hashes, block->hash);
    for (uint32_t i = 0; i < cfg->code_blocks; i++)
        VEC_PUSH(&matcher.new_hashes, block_hash(cfg, &cfg->blocks.items[i]));
    if (!pair_all_if_unchanged(&matcher))
        pair_edited(&matcher);
    VEC_FREE(&matcher.old_hashes);
    VEC_FREE(&matcher.new_hashes);
    VEC_FREE(&matcher.paired);
    return matcher.match;
}

void block_match_deinit(BlockMatch *match)
{
    free(match->to_new);
    free(match->to_old);
}
