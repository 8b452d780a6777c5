// Counts both ways out of every branch, each target of a table, and each way in from outside,
// unless it leads straight to another branch.
// Everything else follows by addition: see profile/plan.h.
#include "profile/block_hash.h"
#include "rewrite/passes/passes.h"

typedef struct {
    Copy *copy;
    FunctionPlan *plan;
    Sharding sharding;
    uint32_t *arrivals;  // how many edges lead to each block
    uint32_t *stubs;     // where the edge being counted to each block now leads, or NONE
} Counting;

static bool starts_with_landing(const Node *node)
{
    return node->ops.count > 0 && node->ops.items[0].form.traits & INSN_LANDING;
}

// Moves the ops from `first` on to the front of the node.
static void move_to_front(Node *node, size_t first)
{
    Op added[16];
    size_t count = node->ops.count - first;
    memcpy(added, node->ops.items + first, count * sizeof(Op));
    memmove(node->ops.items + count, node->ops.items, first * sizeof(Op));
    memcpy(node->ops.items, added, count * sizeof(Op));
}

// Whether the one edge to a block runs as often as its two ways out together.
static bool only_branches(const Counting *counting, uint32_t index)
{
    const Cfg *cfg = counting->copy->cfg;
    const Block *block = &cfg->blocks.items[index];
    if (counting->sharding.is_exact || counting->arrivals[index] != 1 ||
        block->kind != BLOCK_CODE || block->is_pad || block->next == NONE || block->taken == NONE)
        return false;
    for (uint32_t i = block->first; i < block->first + block->count; i++) {
        const Insn *insn = &cfg->steps.items[i].insn;
        if (insn_is_call(insn) || insn_has(insn, INSN_SYSTEM))
            return false;
    }
    return !(cfg_last_step(cfg, block)->marks & STEP_NO_RETURN);
}

// Returns the node that the edge should lead to now.
static uint32_t count_edge(Counting *counting, uint32_t from, uint32_t to, Place place)
{
    Copy *copy = counting->copy;
    const Block *blocks = copy->cfg->blocks.items;
    RegSet live =
        from == NONE ? blocks[to].live_in : cfg_live_on_edge(copy->cfg, &blocks[from], &blocks[to]);
    bool is_counted = !only_branches(counting, to);
    VEC_PUSH(&counting->plan->edges, {from, to, is_counted});
    if (!is_counted)
        return to;
    bool lands = starts_with_landing(copy_node(copy, to));
    bool in_place = counting->arrivals[to] == 1 && blocks[to].kind == BLOCK_CODE && !lands;
    Probe probe = {copy, in_place ? to : copy_add_node(copy, place, to), place};
    size_t first = copy_node(copy, probe.node)->ops.count;
    if (lands && from == NONE && blocks[to].is_pad)
        probe_add(&probe, code_landing());
    probe_count(&probe, counting->sharding, live, REF_COUNTER, counting->plan->counter_count++);
    move_to_front(copy_node(copy, probe.node), first);
    return probe.node;
}

// Several entries of a table, or several call sites, may share an edge.
static void count_shared_edges(Counting *counting, uint32_t from, U32Vec *targets)
{
    Copy *copy = counting->copy;
    U32Vec counted = {0};
    VEC_EACH (target, targets) {
        uint32_t to = *target;
        if (to == NONE || !copy->cfg->blocks.items[to].reached)
            continue;
        if (counting->stubs[to] == NONE) {
            const Node *node = copy_node(copy, to);
            Place place = node->kind == BLOCK_CODE ? node->start : copy_node(copy, from)->leaving;
            counting->stubs[to] = count_edge(counting, from, to, place);
            VEC_PUSH(&counted, to);
        }
        *target = counting->stubs[to];
    }
    VEC_EACH (to, &counted)
        counting->stubs[*to] = NONE;
    VEC_FREE(&counted);
}

static void count_arrivals(Counting *counting)
{
    const Cfg *cfg = counting->copy->cfg;
    counting->arrivals[cfg->entry]++;
    for (uint32_t i = 0; i < cfg->blocks.count; i++) {
        const Block *block = &cfg->blocks.items[i];
        counting->stubs[i] = NONE;
        counting->arrivals[i] += block->is_pad;
        if (!block->reached)
            continue;
        if (block->next != NONE)
            counting->arrivals[block->next]++;
        if (block->taken != NONE)
            counting->arrivals[block->taken]++;
        for (uint32_t k = 0; block->kind == BLOCK_HUB && k < block->successor_count; k++)
            counting->arrivals[cfg->successors.items[block->first_successor + k]]++;
    }
}

static bool has_one_way_out(const Block *block)
{
    return block->kind == BLOCK_CODE && block->next != NONE && block->taken == NONE;
}

// A loop with no branch in it would have no counter. Marks one block of each such loop.
static bool *find_closed_loops(const Cfg *cfg)
{
    bool *closes = xcalloc(cfg->blocks.count, sizeof *closes);
    uint32_t *walk_of = xcalloc(cfg->blocks.count, sizeof *walk_of);
    for (uint32_t start = 0; start < cfg->code_blocks; start++) {
        uint32_t at = start;
        for (; !walk_of[at] && has_one_way_out(&cfg->blocks.items[at]);
             at = cfg->blocks.items[at].next)
            walk_of[at] = start + 1;
        closes[at] |= walk_of[at] == start + 1;
    }
    free(walk_of);
    return closes;
}

static void count_way_out(Counting *counting, uint32_t from, bool taken)
{
    Copy *copy = counting->copy;
    const Node *node = copy_node(copy, from);
    uint32_t to = count_edge(counting, from, taken ? node->taken : node->next,
                             copy_edge_place(copy, node, taken));
    *(taken ? &copy_node(copy, from)->taken : &copy_node(copy, from)->next) = to;
}

static void count_block(Counting *counting, uint32_t index, bool closes_loop)
{
    Copy *copy = counting->copy;
    const Cfg *cfg = copy->cfg;
    const Block *block = &cfg->blocks.items[index];
    if (block->kind == BLOCK_HUB)
        count_shared_edges(counting, index, &copy->clones.items[block->table].entries);
    if (block->next == NONE || cfg_last_step(cfg, block)->marks & STEP_NO_RETURN)
        return;
    if (block->taken != NONE)
        count_way_out(counting, index, true);
    bool to_hub = cfg->blocks.items[block->next].kind == BLOCK_HUB;
    if (block->taken != NONE || closes_loop || (counting->sharding.is_exact && !to_hub))
        count_way_out(counting, index, false);
    else
        VEC_PUSH(&counting->plan->edges, {index, block->next, false});
}

static void start_plan(const Cfg *cfg, FunctionPlan *plan)
{
    plan->address = cfg->function->address;
    plan->symbol = cfg->function->symbol;
    plan->nodes.count = plan->edges.count = plan->sites.count = plan->counter_count = 0;
    VEC_EACH (block, &cfg->blocks)
        VEC_PUSH(&plan->nodes,
                 {block->address, block->kind == BLOCK_CODE ? cfg_block_size(cfg, block) : 0,
                  block_hash(cfg, block)});
}

void add_counters(Copy *copy, Sharding sharding, FunctionPlan *plan)
{
    const Cfg *cfg = copy->cfg;
    Counting counting = {copy, plan, sharding, xcalloc(cfg->blocks.count, sizeof(uint32_t)),
                         xcalloc(cfg->blocks.count, sizeof(uint32_t))};
    bool *closes_loop = find_closed_loops(cfg);
    start_plan(cfg, plan);
    count_arrivals(&counting);
    copy->entry = count_edge(&counting, NONE, cfg->entry, copy_node(copy, cfg->entry)->start);
    copy->outer_entry = copy->entry;
    for (uint32_t i = 0; i < cfg->blocks.count; i++)
        if (cfg->blocks.items[i].reached)
            count_block(&counting, i, closes_loop[i]);
    count_shared_edges(&counting, NONE, &copy->pads);
    free(closes_loop);
    free(counting.arrivals);
    free(counting.stubs);
}
