#include "pipeline/route.h"

#include "base/map.h"

enum {
    // A call in one arm of a loop is most often for an error or another rare case.
    CALL_PENALTY = 1 << 20,
    RARE_PENALTY = 1 << 30,
    MAX_LEAD_IN_BLOCKS = 8,
};

// A block in a depth-first search, with the best way from it back to the loop's entry.
typedef struct {
    const HoneBlock *block;
    uint32_t parent, next;  // visits; `next` is 0, the entry's, at the end of the way
    size_t edges_tried;
    int64_t score;
    bool finished;
} Visit;

typedef VEC(Visit) Visits;

static int64_t score_of(const HoneBlock *block)
{
    int64_t score = 0;
    const HoneInstruction *insn = NULL;
    for (size_t i = 0; (insn = hone_block_instruction(block, i)); i++)
        score += insn->flow == HONE_FLOW_CALL ? -CALL_PENALTY : 1;
    return score;
}

static void consider(Visits *visits, uint32_t from, uint32_t to)
{
    Visit *visit = &visits->items[from];
    const Visit *next = &visits->items[to];
    if (to && (!next->finished || next->next == NONE))
        return;
    int64_t score = to ? next->score : 0;
    if (visit->next == NONE || score > visit->score) {
        visit->next = to;
        visit->score = score;
    }
}

static void search(const HoneLoop *loop, const bool *is_rare, Visits *visits)
{
    Map seen = {0};
    VEC_PUSH(visits, (Visit){hone_loop_entry(loop, 0), .parent = NONE, .next = NONE});
    *map_at(&seen, hone_block_index(visits->items->block)) = 0;
    for (uint32_t at = 0; at != NONE;) {
        Visit *visit = &visits->items[at];
        const HoneEdge *edge = hone_block_successor(visit->block, visit->edges_tried++);
        if (!edge) {
            visit->score += is_rare && is_rare[hone_block_index(visit->block)]
                                ? -RARE_PENALTY
                                : score_of(visit->block);
            visit->finished = true;
            if (visit->parent != NONE)
                consider(visits, visit->parent, at);
            at = visit->parent;
        } else if (edge->kind != HONE_EDGE_EXCEPTION && hone_block_loop(edge->to) == loop) {
            const uint64_t *known = map_find(&seen, hone_block_index(edge->to));
            if (known) {
                consider(visits, at, (uint32_t)*known);
                continue;
            }
            VEC_PUSH(visits, (Visit){edge->to, .parent = at, .next = NONE});
            at = (uint32_t)visits->count - 1;
            *map_at(&seen, hone_block_index(edge->to)) = at;
        }
    }
    map_deinit(&seen);
}

Route route_around(const HoneLoop *loop, const bool *is_rare)
{
    Visits visits = {0};
    search(loop, is_rare, &visits);
    Route route = {0};
    for (uint32_t at = 0; visits.items[at].next != NONE && (at || !route.count);) {
        VEC_PUSH(&route, visits.items[at].block);
        at = visits.items[at].next;
    }
    VEC_FREE(&visits);
    return route;
}

static void add_insns(Decoder *decoder, const HoneBlock *block, InsnList *insns)
{
    const HoneInstruction *each = NULL;
    Insn insn;
    for (size_t i = 0; (each = hone_block_instruction(block, i)); i++)
        if (decode(decoder, each->bytes, each->size, each->address.value, &insn))
            VEC_PUSH(insns, insn);
}

static bool is_on(const Route *route, const HoneBlock *block)
{
    VEC_EACH (each, route)
        if (*each == block)
            return true;
    return false;
}

// The only block that leads to this one from outside the loop of `first`, or NULL.
static const HoneBlock *only_way_in(const HoneBlock *block, const HoneBlock *first)
{
    const HoneLoop *loop = hone_block_loop(first);
    const HoneBlock *only = NULL;
    const HoneEdge *edge = NULL;
    for (size_t i = 0; (edge = hone_block_predecessor(block, i)); i++) {
        if (block == first && loop && hone_block_loop(edge->from) == loop)
            continue;
        if (only)
            return NULL;
        only = edge->from;
    }
    return only;
}

// What runs before a loop shows how its pointers are related.
static void add_lead_in(Decoder *decoder, const Route *route, InsnList *insns)
{
    Route before = {0};
    const HoneBlock *block = route->items[0];
    while (before.count < MAX_LEAD_IN_BLOCKS && (block = only_way_in(block, route->items[0])) &&
           !is_on(route, block))
        VEC_PUSH(&before, block);
    while (before.count)
        add_insns(decoder, VEC_POP(&before), insns);
    VEC_FREE(&before);
}

// A loop that is entered in the middle reads best, and is fetched, from where it jumps to.
static size_t first_shown(const Route *route)
{
    size_t first = route->count;
    while (first > 1 && hone_block_range(route->items[first - 1]).end.value ==
                            hone_block_range(route->items[first % route->count]).start.value)
        first--;
    return first % route->count;
}

Error *analyse_route(const Core *core, Decoder *decoder, const Route *route,
                     uint32_t timeline_iterations, Analysis *analysis)
{
    *analysis = no_analysis(core);
    if (!route->count)
        return error_new("it repeats only by way of an exception");
    InsnList lead_in = {0};
    InsnList path = {0};
    size_t first = first_shown(route);
    add_lead_in(decoder, route, &lead_in);
    for (size_t i = 0; i < first; i++)
        add_insns(decoder, route->items[i], &lead_in);
    for (size_t i = 0; i < route->count; i++)
        add_insns(decoder, route->items[(first + i) % route->count], &path);
    Error *error = NULL;
    if (path.count && path.count <= MAX_PATH_INSNS)
        analyse_path(core, &lead_in, &path, timeline_iterations, analysis);
    else
        error = error_new("it has %zu instructions, and hone analyses from 1 to %d", path.count,
                          MAX_PATH_INSNS);
    VEC_FREE(&lead_in);
    VEC_FREE(&path);
    return error;
}
