// Names settle most of it where there are any. Without them, a function whose code is unchanged and
// unique is an anchor. Small functions have many twins, and edited ones match nothing exactly; but
// a linker keeps the order of its input, so each is sought where its neighbours have moved to.
#include "profile/match/functions.h"

#include "base/pool.h"
#include "profile/block_hash.h"
#include "profile/match/partners.h"

enum {
    ANCHOR_BLOCKS = 4,  // a smaller function may be unique by chance
    NEARBY = 8,         // functions on each side of an expected address
    MAX_CANDIDATES = 128,
};
#define LEAST_SIMILARITY 0.5
#define LEAST_SIMILARITY_IF_CALLED_ALIKE 0.1

static void pair(FunctionMatch *match, uint32_t old, uint32_t new)
{
    match->to_new[old] = new;
    match->to_old[new] = old;
}

// Keys are by function, and 0 for those that take no part.
static void pair_unique_keys(FunctionMatch *match, const uint64_t *old_keys,
                             const uint64_t *new_keys)
{
    Map olds = {0};
    Map news = {0};
    for (uint32_t i = 0; i < match->old->functions.count; i++)
        if (old_keys[i])
            claim(&olds, old_keys[i], i);
    for (uint32_t i = 0; i < match->program->functions.count; i++)
        if (map_find(&olds, new_keys[i]))
            claim(&news, new_keys[i], i);
    for (uint32_t i = 0; i < match->old->functions.count; i++)
        if (sole_owner(&olds, old_keys[i]) == i && sole_owner(&news, old_keys[i]) != NONE)
            pair(match, i, sole_owner(&news, old_keys[i]));
    map_deinit(&olds);
    map_deinit(&news);
}

static uint64_t name_key(const char *symbol)
{
    return symbol ? key_of_bytes(symbol, strlen(symbol)) : 0;
}

static uint64_t anchor_key(const Likeness *shape)
{
    return shape->hashes.count >= ANCHOR_BLOCKS ? shape->signature : 0;
}

static void pair_unique(FunctionMatch *match, bool by_name)
{
    uint64_t *old_keys = xcalloc(match->old->functions.count + 1, sizeof *old_keys);
    uint64_t *new_keys = xcalloc(match->program->functions.count + 1, sizeof *new_keys);
    for (size_t i = 0; i < match->old->functions.count; i++)
        old_keys[i] = by_name ? name_key(match->old->functions.items[i].symbol)
                              : anchor_key(&match->old_shapes[i]);
    for (size_t i = 0; i < match->program->functions.count; i++)
        new_keys[i] = by_name ? name_key(match->program->functions.items[i].symbol)
                              : anchor_key(&match->new_shapes[i]);
    pair_unique_keys(match, old_keys, new_keys);
    free(old_keys);
    free(new_keys);
}

static void add_hash(Likeness *shape, uint32_t hash)
{
    if (hash)
        VEC_PUSH(&shape->hashes, hash);
}

static ORDER(compare_loosely, uint32_t, COMPARE(a[0] & HASH_LOOSE, b[0] & HASH_LOOSE));

static void finish_shape(Likeness *shape)
{
    if (shape->hashes.count)
        shape->signature =
            key_of_bytes(shape->hashes.items, shape->hashes.count * sizeof(uint32_t));
    VEC_SORT(&shape->hashes, compare_loosely);
}

typedef struct {
    FunctionMatch *match;
    Cfg cfgs[POOL_MAX_WORKERS];
} Shaping;

static void shape_new_function(void *context, size_t index, unsigned worker)
{
    Shaping *shaping = context;
    const Program *program = shaping->match->program;
    Cfg *cfg = &shaping->cfgs[worker];
    if (!cfg->program)
        cfg_init(cfg, program);
    if (shaping->match->to_old[index] != NONE || cfg_build(cfg, &program->functions.items[index]))
        return;
    Likeness *shape = &shaping->match->new_shapes[index];
    for (uint32_t i = 0; i < cfg->code_blocks; i++)
        add_hash(shape, block_hash(cfg, &cfg->blocks.items[i]));
    finish_shape(shape);
}

static void find_shapes(FunctionMatch *match, unsigned threads)
{
    for (size_t i = 0; i < match->old->functions.count; i++) {
        if (match->to_new[i] != NONE)
            continue;
        VEC_EACH (block, &match->old->functions.items[i].blocks)
            add_hash(&match->old_shapes[i], block->hash);
        finish_shape(&match->old_shapes[i]);
    }
    Shaping shaping = {.match = match};
    pool_run(pool_size(threads), match->program->functions.count, shape_new_function, &shaping);
    for (size_t i = 0; i < COUNT_OF(shaping.cfgs); i++)
        cfg_deinit(&shaping.cfgs[i]);
}

// The share of their blocks that two functions have in common: 1 only if their code is the same.
static double similarity(const Likeness *a, const Likeness *b)
{
    if (!a->signature || !b->signature)
        return 0;
    if (a->signature == b->signature)
        return 1;
    size_t common = 0;
    for (size_t i = 0, k = 0; i < a->hashes.count && k < b->hashes.count;) {
        int order = compare_loosely(&a->hashes.items[i], &b->hashes.items[k]);
        common += order == 0;
        i += order <= 0;
        k += order >= 0;
    }
    return 2.0 * (double)common / (double)(a->hashes.count + b->hashes.count + 1);
}

typedef struct {
    uint32_t old;
    double least;
    uint32_t best;
    double best_similarity;
} Search;

static void consider(const FunctionMatch *match, Search *search, size_t new)
{
    if (new >= match->program->functions.count || match->to_old[new] != NONE)
        return;
    double found = similarity(&match->old_shapes[search->old], &match->new_shapes[new]);
    if (found >= search->least && found > search->best_similarity) {
        search->best = (uint32_t) new;
        search->best_similarity = found;
    }
}

// Each function without a partner is expected to have moved as far as the last that has one.
static void pair_by_place(FunctionMatch *match, bool backwards, size_t reach, double least)
{
    const Program *program = match->program;
    size_t count = match->old->functions.count;
    uint64_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t old = (uint32_t)(backwards ? count - 1 - i : i);
        uint64_t address = match->old->functions.items[old].address;
        if (match->to_new[old] == NONE) {
            Search search = {old, least, NONE, 0};
            size_t expected = VEC_LOWER_BOUND(&program->functions, address + moved);
            for (size_t away = 0; away <= reach; away++) {
                consider(match, &search, expected + away);
                consider(match, &search, expected - away);
            }
            if (search.best == NONE)
                continue;
            pair(match, old, search.best);
        }
        moved = program->functions.items[match->to_new[old]].address - address;
    }
}

// From the hashes of the old functions that are left, to the free new function that has each.
static Map index_rare_blocks(const FunctionMatch *match)
{
    Map index = {0};
    for (size_t i = 0; i < match->old->functions.count; i++)
        if (match->to_new[i] == NONE)
            VEC_EACH (hash, &match->old_shapes[i].hashes)
                map_at(&index, *hash);
    for (uint32_t i = 0; index.count && i < match->program->functions.count; i++)
        if (match->to_old[i] == NONE)
            VEC_EACH (hash, &match->new_shapes[i].hashes)
                if (map_find(&index, *hash))
                    claim(&index, *hash, i);
    return index;
}

// A function that was both edited and moved still has some block that no other has.
static void pair_by_rare_blocks(FunctionMatch *match)
{
    Map index = index_rare_blocks(match);
    U64Vec candidates = {0};
    for (uint32_t old = 0; old < match->old->functions.count; old++) {
        if (match->to_new[old] != NONE)
            continue;
        candidates.count = 0;
        VEC_EACH (hash, &match->old_shapes[old].hashes)
            VEC_PUSH(&candidates, sole_owner(&index, *hash));
        u64_vec_sort_unique(&candidates);
        Search search = {old, LEAST_SIMILARITY, NONE, 0};
        for (size_t i = 0; i < MIN(candidates.count, MAX_CANDIDATES); i++)
            consider(match, &search, candidates.items[i]);
        if (search.best != NONE)
            pair(match, old, search.best);
    }
    VEC_FREE(&candidates);
    map_deinit(&index);
}

static void pair_by_code(FunctionMatch *match, unsigned threads)
{
    find_shapes(match, threads);
    pair_unique(match, false);
    pair_by_place(match, false, 0, 1);
    pair_by_place(match, true, 0, 1);
    pair_by_rare_blocks(match);
    const double least[] = {1, LEAST_SIMILARITY};
    for (size_t i = 0; i < COUNT_OF(least); i++) {
        pair_by_place(match, false, NEARBY, least[i]);
        pair_by_place(match, true, NEARBY, least[i]);
    }
}

FunctionMatch match_functions(const Profile *old, const Program *program, unsigned threads)
{
    size_t old_count = old->functions.count;
    size_t new_count = program->functions.count;
    FunctionMatch match = {
        .old = old,
        .program = program,
        .to_new = no_partners(old_count),
        .to_old = no_partners(new_count),
        .by_name = xcalloc(old_count + 1, sizeof(bool)),
        .old_shapes = xcalloc(old_count + 1, sizeof(Likeness)),
        .new_shapes = xcalloc(new_count + 1, sizeof(Likeness)),
    };
    pair_unique(&match, true);
    bool all_named = true;
    for (size_t i = 0; i < old_count; i++)
        all_named &= match.by_name[i] = match.to_new[i] != NONE;
    if (!all_named)
        pair_by_code(&match, threads);
    return match;
}

void match_called_function(FunctionMatch *match, uint32_t function, uint64_t calls)
{
    const Likeness *shape = &match->new_shapes[function];
    uint32_t best = NONE;
    double best_score = LEAST_SIMILARITY_IF_CALLED_ALIKE;
    for (uint32_t old = 0; old < match->old->functions.count; old++) {
        if (match->to_new[old] != NONE)
            continue;
        uint64_t old_calls = match->old->functions.items[old].calls;
        bool is_called_alike = MAX(calls, old_calls) - MIN(calls, old_calls) <= calls / 8;
        if (!is_called_alike && match->old_shapes[old].signature != shape->signature)
            continue;
        double score = similarity(&match->old_shapes[old], shape) * (is_called_alike ? 1 : 0.9);
        if (score > best_score) {
            best = old;
            best_score = score;
        }
    }
    if (best != NONE)
        pair(match, best, function);
}

void function_match_deinit(FunctionMatch *match)
{
    for (size_t i = 0; i < match->old->functions.count; i++)
        VEC_FREE(&match->old_shapes[i].hashes);
    for (size_t i = 0; i < match->program->functions.count; i++)
        VEC_FREE(&match->new_shapes[i].hashes);
    free(match->old_shapes);
    free(match->new_shapes);
    free(match->by_name);
    free(match->to_new);
    free(match->to_old);
}
