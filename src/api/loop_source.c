// Finds the line of a loop's statement.
//
// The first instruction of a compiled loop is usually from its body, and may be from a function
// that was inlined there. But the branches that repeat the loop and leave it come from its own
// test, or from a `break` or `return` inside it. So the statement is in the innermost inlined call
// that holds all of those branches, and within that, it is the first of their lines.
#include "api/cfg.h"
#include "api/sources.h"

typedef VEC(const HoneSource *) Places;

typedef struct {
    Sources *sources;
    Places tests;  // conditional branches, and jumps that have a line of their own
    Places jumps;  // those that only continue the line before them
} Evidence;

static void add_branch(Evidence *evidence, const HoneBlock *block)
{
    const HoneInstruction *last = hone_block_instruction(block, block->instruction_count - 1);
    uint64_t address = last->address.value;
    SourcePoint point = source_point_at(&evidence->sources->map, address);
    if (!point.row || point.row->line == 0)
        return;
    bool is_test = last->flow == HONE_FLOW_BRANCH ||
                   (last->flow == HONE_FLOW_JUMP && point.row->address == address);
    Places *places = is_test ? &evidence->tests : &evidence->jumps;
    VEC_PUSH(places, source_of_point(evidence->sources, &point, address));
}

static void add_branches(Evidence *evidence, const EdgeList *edges)
{
    VEC_EACH (edge, edges)
        if ((*edge)->kind != HONE_EDGE_EXCEPTION)
            add_branch(evidence, (*edge)->from);
}

static unsigned depth_of(const HoneSource *place)
{
    unsigned depth = 0;
    for (; place->inlined_into; place = place->inlined_into)
        depth++;
    return depth;
}

static const HoneSource *lift(const HoneSource *place, unsigned depth)
{
    for (unsigned at = depth_of(place); at > depth; at--)
        place = place->inlined_into;
    return place;
}

// Replaces each place by the one in the innermost call that all of them share.
static void lift_to_common_call(Places *places)
{
    const HoneSource *first = places->items[0];
    VEC_EACH (place, places) {
        const HoneSource *other = lift(*place, depth_of(first));
        first = lift(first, depth_of(other));
        for (; first->inlined_into != other->inlined_into; other = other->inlined_into)
            first = first->inlined_into;
    }
    unsigned depth = depth_of(first);
    VEC_EACH (place, places)
        *place = lift(*place, depth);
}

static const HoneSource *choose(Places *places)
{
    lift_to_common_call(places);
    const HoneSource *best = places->items[0];
    VEC_EACH (place, places)
        if ((*place)->file == best->file && (*place)->line && (*place)->line < best->line)
            best = *place;
    return best;
}

HoneError *hone_loop_source(const HoneLoop *loop, const HoneSource **source)
{
    *source = NULL;
    const HoneModule *module = loop->cfg->function->module;
    Evidence evidence = {0};
    API_TRY(lock_sources(module, &evidence.sources));
    add_branches(&evidence, &loop->back_edges);
    add_branches(&evidence, &loop->exits);
    unlock_sources(evidence.sources);
    Places *places = evidence.tests.count ? &evidence.tests : &evidence.jumps;
    *source = places->count ? choose(places) : NULL;
    VEC_FREE(&evidence.tests);
    VEC_FREE(&evidence.jumps);
    return *source ? NULL
                   : hone_source_at(module, hone_block_range(loop->entries.items[0]).start, source);
}
