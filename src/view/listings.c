// The code and the graph of each of the costliest functions.
#include "view/run.h"

enum {
    MOST_LISTINGS = 5000,
    // A caller's cost counts this much less than a function's own.
    CALLER_DISCOUNT = 50,
};

typedef struct {
    double score;
    const CodePlace *place;  // any of the function's
} Candidate;

typedef VEC(Candidate) Candidates;

static ORDER(better_first, Candidate, FALLING(score), RISING(place));

static Candidates rank_functions(const Run *run)
{
    const PageStacks *stacks = &run->stacks;
    double *own = xcalloc(stacks->nodes.count + 1, sizeof *own);
    double *called = xcalloc(stacks->nodes.count + 1, sizeof *called);
    VEC_EACH (cell, &stacks->cells)
        own[cell->stack] += (double)cell->cost.weight;
    Candidates candidates = {0};
    VEC_RESERVE(&candidates, MOST_LISTINGS);
    Map numbers = {0};
    for (size_t i = stacks->nodes.count; i-- > 0;) {
        StackNode node = stacks->nodes.items[i];
        if (node.caller != NONE)
            called[node.caller] += own[i] + called[i];
        const CodePlace *place = &run->input.places.places.items[node.frame];
        if (!place->function || !place->instruction)
            continue;
        uint32_t number = VEC_INTERN(&candidates, &numbers, (uintptr_t)place->function, {0, place});
        candidates.items[number].score += own[i] + called[i] / CALLER_DISCOUNT;
    }
    VEC_SORT(&candidates, better_first);
    map_deinit(&numbers);
    free(own);
    free(called);
    return candidates;
}

static size_t count_instructions(const HoneCfg *cfg)
{
    size_t count = 0;
    const HoneBlock *block = NULL;
    for (size_t i = 0; (block = hone_cfg_block(cfg, i)); i++)
        for (size_t k = 0; hone_block_instruction(block, k); k++)
            count++;
    return count;
}

// Its line is the function's own, so for inlined code that of the call.
static void write_instruction(Run *run, const HoneFunction *function,
                              const HoneInstruction *instruction)
{
    Buffer *out = &run->page->runs;
    const HoneSource *source = NULL;
    succeeded(hone_source_at(hone_function_module(function), instruction->address, &source));
    while (source && source->inlined_into)
        source = source->inlined_into;
    char *text = instruction_text(function, instruction);
    json_open(out, NULL, '[');
    json_address(out, NULL, instruction->address.value);
    json_text(out, NULL, text);
    write_position(run, places_add_file(&run->input.places, source ? source->file : NULL),
                   source ? source->line : 0, false);
    json_close(out, ']');
    free(text);
}

static void write_blocks(Run *run, const HoneCfg *cfg, const FunctionCounts *counts)
{
    Buffer *out = &run->page->runs;
    const HoneBlock *block = NULL;
    json_open(out, "blocks", '[');
    for (size_t i = 0; (block = hone_cfg_block(cfg, i)); i++) {
        const HoneLoop *loop = hone_block_loop(block);
        json_open(out, NULL, '{');
        json_index(out, "loop", loop ? (uint32_t)hone_loop_index(loop) : NONE);
        if (counts)
            json_count(out, "count", counts_at(counts, hone_block_range(block).start.value));
        json_open(out, "instructions", '[');
        const HoneInstruction *instruction = NULL;
        for (size_t k = 0; (instruction = hone_block_instruction(block, k)); k++)
            write_instruction(run, hone_cfg_function(cfg), instruction);
        json_close(out, ']');
        json_close(out, '}');
    }
    json_close(out, ']');
}

// Whether the edge is the only way to its end through a table that ran.
static bool is_only_way(const FunctionCounts *counts, const HoneEdge *edge)
{
    const HoneEdge *other = NULL;
    for (size_t i = 0; (other = hone_block_predecessor(edge->to, i)); i++)
        if (other->from != edge->from && other->kind == HONE_EDGE_INDIRECT &&
            counts_at(counts, hone_block_range(other->from).end.value - 1))
            return false;
    return true;
}

// NO_NUMBER if the profile does not say. Its blocks need not be the graph's.
static uint64_t edge_count(const FunctionCounts *counts, const HoneEdge *edge)
{
    const BlockCount *from = counts_block_at(counts, hone_block_range(edge->from).end.value - 1);
    uint64_t to = hone_block_range(edge->to).start.value;
    if (!from || !from->count)
        return 0;
    if (edge->kind == HONE_EDGE_NEXT && counts_block_at(counts, to) == from)
        return from->count;
    uint64_t count = counts_edge(counts, from->address, to);
    uint64_t shared = count || edge->kind != HONE_EDGE_INDIRECT ? 0 : counts_edge(counts, 0, to);
    return !shared ? count : is_only_way(counts, edge) ? shared : NO_NUMBER;
}

static void write_edges(Buffer *out, const HoneCfg *cfg, const FunctionCounts *counts)
{
    const HoneBlock *block = NULL;
    json_open(out, "edges", '[');
    for (size_t i = 0; (block = hone_cfg_block(cfg, i)); i++) {
        const HoneEdge *edge = NULL;
        for (size_t k = 0; (edge = hone_block_successor(block, k)); k++) {
            json_open(out, NULL, '[');
            json_count(out, NULL, i);
            json_count(out, NULL, hone_block_index(edge->to));
            json_maybe(out, NULL, counts ? edge_count(counts, edge) : 0);
            json_close(out, ']');
        }
    }
    json_close(out, ']');
}

static void write_listing(Run *run, const HoneCfg *cfg, uint32_t routine)
{
    Buffer *out = &run->page->runs;
    uint64_t address = hone_function_address(hone_cfg_function(cfg)).value;
    const FunctionCounts *counts = run->profile ? profile_function(run->profile, address) : NULL;
    json_open(out, NULL, '{');
    json_index(out, "routine", routine);
    json_address(out, "address", address);
    json_flag(out, "isComplete", hone_cfg_is_complete(cfg));
    json_open(out, "loops", '[');
    const HoneLoop *found = NULL;
    for (size_t i = 0; (found = hone_cfg_loop(cfg, i)); i++) {
        CodeLoop loop = describe_loop(&run->input.places, found, routine, 0);
        write_loop(run, &loop);
    }
    json_close(out, ']');
    write_blocks(run, cfg, counts);
    write_edges(out, cfg, counts);
    json_close(out, '}');
}

void write_listings(Run *run)
{
    Candidates candidates = rank_functions(run);
    size_t room = run->code_budget;
    json_open(&run->page->runs, "listings", '[');
    for (size_t i = 0; i < MIN(candidates.count, MOST_LISTINGS); i++) {
        const CodePlace *place = candidates.items[i].place;
        HoneCfg *cfg = NULL;
        if (!succeeded(hone_cfg_create(place->function, &cfg)))
            continue;
        size_t size = count_instructions(cfg);
        if (size <= room) {
            room -= size;
            write_listing(run, cfg, place_frames(&run->input.places, place)->routine);
        }
        hone_cfg_free(cfg);
    }
    json_close(&run->page->runs, ']');
    VEC_FREE(&candidates);
}
