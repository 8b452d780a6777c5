#include "profile/profile.h"

// Edges and targets both begin with two addresses and a count.
static ORDER(compare_pairs, uint64_t, COMPARE(a[0], b[0]), COMPARE(a[1], b[1]));

#define SORT_AND_SUM(vec, compare) \
    do { \
        VEC_SORT(vec, compare); \
        size_t kept = 0; \
        for (size_t i = 0; i < (vec)->count; i++) { \
            if (kept > 0 && compare(&(vec)->items[kept - 1], &(vec)->items[i]) == 0) \
                (vec)->items[kept - 1].count = \
                    count_add((vec)->items[kept - 1].count, (vec)->items[i].count); \
            else \
                (vec)->items[kept++] = (vec)->items[i]; \
        } \
        (vec)->count = kept; \
    } while (0)

void function_counts_normalize(FunctionCounts *function)
{
    SORT_AND_SUM(&function->blocks, compare_by_key);
    SORT_AND_SUM(&function->edges, compare_pairs);
    SORT_AND_SUM(&function->targets, compare_pairs);
}

double function_counts_work(const FunctionCounts *function)
{
    double work = 0;
    VEC_EACH (block, &function->blocks)
        work += (double)block->count * block->size;
    return work;
}

void function_counts_deinit(FunctionCounts *function)
{
    free(function->symbol);
    VEC_FREE(&function->blocks);
    VEC_FREE(&function->edges);
    VEC_FREE(&function->targets);
    *function = (FunctionCounts){0};
}

uint64_t count_scale(uint64_t count, double factor)
{
    long double scaled = (long double)count * factor + 0.5L;
    if (scaled >= (long double)UINT64_MAX)
        return UINT64_MAX;
    return MAX((uint64_t)scaled, (uint64_t)(count > 0));
}

void profile_scale(Profile *profile, double weight)
{
    if (weight == 1)
        return;
    profile->exact = false;
    VEC_EACH (function, &profile->functions) {
        function->calls = count_scale(function->calls, weight);
        VEC_EACH (block, &function->blocks)
            block->count = count_scale(block->count, weight);
        VEC_EACH (edge, &function->edges)
            edge->count = count_scale(edge->count, weight);
        VEC_EACH (target, &function->targets)
            target->count = count_scale(target->count, weight);
    }
}

static void add_function(FunctionCounts *to, const FunctionCounts *from)
{
    if (!to->symbol && from->symbol)
        to->symbol = xstrdup(from->symbol);
    to->calls = count_add(to->calls, from->calls);
    VEC_APPEND(&to->blocks, from->blocks.items, from->blocks.count);
    VEC_APPEND(&to->edges, from->edges.items, from->edges.count);
    VEC_APPEND(&to->targets, from->targets.items, from->targets.count);
    function_counts_normalize(to);
}

void profile_add(Profile *profile, const Profile *other)
{
    Profile added = {0};
    VEC_EACH (from, &other->functions) {
        FunctionCounts *to = (FunctionCounts *)profile_function(profile, from->address);
        if (!to) {
            VEC_PUSH(&added.functions, {.address = from->address});
            to = &VEC_LAST(&added.functions);
        }
        add_function(to, from);
    }
    VEC_APPEND(&profile->functions, added.functions.items, added.functions.count);
    VEC_SORT(&profile->functions, compare_by_key);
    VEC_FREE(&added.functions);
    profile->exact &= other->exact;
    profile->sampled |= other->sampled;
}

void profile_deinit(Profile *profile)
{
    VEC_EACH (function, &profile->functions)
        function_counts_deinit(function);
    VEC_FREE(&profile->functions);
    free(profile->binary_path);
    *profile = (Profile){0};
}

const FunctionCounts *profile_function(const Profile *profile, uint64_t address)
{
    size_t at = VEC_LOWER_BOUND(&profile->functions, address);
    bool found = at < profile->functions.count && profile->functions.items[at].address == address;
    return found ? &profile->functions.items[at] : NULL;
}

const BlockCount *counts_block_at(const FunctionCounts *function, uint64_t address)
{
    size_t after = VEC_LOWER_BOUND(&function->blocks, address + 1);
    const BlockCount *block = after ? &function->blocks.items[after - 1] : NULL;
    return block && address - block->address < block->size ? block : NULL;
}

uint64_t counts_at(const FunctionCounts *function, uint64_t address)
{
    const BlockCount *block = counts_block_at(function, address);
    return block ? block->count : 0;
}

uint64_t counts_edge(const FunctionCounts *function, uint64_t from, uint64_t to)
{
    for (size_t i = VEC_LOWER_BOUND(&function->edges, from);
         i < function->edges.count && function->edges.items[i].from == from; i++)
        if (function->edges.items[i].to == to)
            return function->edges.items[i].count;
    return 0;
}
