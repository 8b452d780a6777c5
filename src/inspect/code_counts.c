#include "inspect/code_counts.h"

#include <math.h>

const HoneInstruction *last_instruction(const HoneBlock *block)
{
    size_t count = 1;
    while (hone_block_instruction(block, count))
        count++;
    return hone_block_instruction(block, count - 1);
}

const FunctionCounts *counts_of_function(const Profile *profile, const HoneFunction *function)
{
    return profile ? profile_function(profile, hone_function_address(function).value) : NULL;
}

uint64_t count_of_block(const FunctionCounts *counts, const HoneBlock *block)
{
    return counts ? counts_at(counts, hone_block_range(block).start.value) : 0;
}

uint64_t count_of_edge(const FunctionCounts *counts, const HoneEdge *edge)
{
    const BlockCount *from =
        counts ? counts_block_at(counts, last_instruction(edge->from)->address.value) : NULL;
    uint64_t to = hone_block_range(edge->to).start.value;
    if (!from || from->count == 0 || count_of_block(counts, edge->to) == 0)
        return 0;
    if (edge->kind == HONE_EDGE_EXCEPTION ||
        (edge->kind == HONE_EDGE_INDIRECT && counts_edge(counts, 0, to)))
        return NO_NUMBER;
    // The profile may have one block where this graph has two.
    if (edge->kind == HONE_EDGE_NEXT && to - from->address < from->size)
        return from->count;
    return counts_edge(counts, from->address, to);
}

static uint64_t add_known(uint64_t a, uint64_t b)
{
    return a == NO_NUMBER || b == NO_NUMBER ? NO_NUMBER : count_add(a, b);
}

static bool is_in_loop(const HoneBlock *block, const HoneLoop *loop)
{
    const HoneLoop *holder = hone_block_loop(block);
    while (holder && holder != loop)
        holder = hone_loop_parent(holder);
    return holder != NULL;
}

static uint64_t runs_through(const FunctionCounts *counts, const HoneLoop *loop,
                             const HoneBlock *entry)
{
    uint64_t outer = hone_block_range(entry).start.value == counts->address ? counts->calls : 0;
    uint64_t inner = 0;
    const HoneEdge *edge;
    for (size_t i = 0; (edge = hone_block_predecessor(entry, i)); i++) {
        uint64_t *sum = is_in_loop(edge->from, loop) ? &inner : &outer;
        *sum = add_known(*sum, count_of_edge(counts, edge));
    }
    uint64_t all = count_of_block(counts, entry);
    return outer != NO_NUMBER || inner == NO_NUMBER ? outer : all - MIN(inner, all);
}

// The way out of the loop that the block's branch has, or NULL.
static const HoneEdge *exit_of(const HoneBlock *block, const HoneLoop *loop)
{
    const HoneEdge *edge;
    for (size_t i = 0; (edge = hone_block_successor(block, i)); i++)
        if (edge->kind <= HONE_EDGE_TAKEN && !is_in_loop(edge->to, loop))
            return edge;
    return NULL;
}

// A loop that tests before its body, and not after it, runs that test once more than the body.
static uint64_t failed_tests(const FunctionCounts *counts, const HoneLoop *loop,
                             const HoneBlock *entry)
{
    const HoneEdge *edge;
    for (size_t i = 0; (edge = hone_loop_back_edge(loop, i)); i++)
        if (exit_of(edge->from, loop))
            return 0;
    edge = exit_of(entry, loop);
    return edge ? count_of_edge(counts, edge) : 0;
}

LoopCounts counts_of_loop(const FunctionCounts *counts, const HoneLoop *loop)
{
    LoopCounts result = {0};
    const HoneBlock *entry;
    for (size_t i = 0; counts && (entry = hone_loop_entry(loop, i)); i++) {
        uint64_t visits = count_of_block(counts, entry);
        visits -= MIN(visits, failed_tests(counts, loop, entry));
        result.iterations = count_add(result.iterations, visits);
        result.runs = add_known(result.runs, runs_through(counts, loop, entry));
    }
    bool is_known = result.runs != 0 && result.runs != NO_NUMBER;
    result.trips = is_known ? (double)result.iterations / (double)result.runs : NAN;
    return result;
}
