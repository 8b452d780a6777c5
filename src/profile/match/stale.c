#include "profile/match/stale.h"

#include "base/pool.h"
#include "profile/block_hash.h"
#include "profile/calls.h"
#include "profile/cfg_flow.h"
#include "profile/match/blocks.h"
#include "profile/match/functions.h"

typedef struct {
    uint32_t function;
    FunctionCounts counts;  // with no blocks if the function cannot be copied
    CallCounts calls;
    double matched_weight;
} Carried;

// Functions are carried in waves: first those that match, then those that they call, and so on.
typedef struct {
    FunctionMatch match;
    VEC(Carried) wave;
    bool *is_taken;   // by the program's function: is or was in a wave
    uint64_t *calls;  // by the program's function, from the earlier waves
    Cfg cfgs[POOL_MAX_WORKERS];
} Carrying;

static uint64_t old_address(const FunctionCounts *old, const BlockMatch *blocks, uint32_t block)
{
    bool has_partner = block != NONE && blocks->to_old[block] != NONE;
    return has_partner ? old->blocks.items[blocks->to_old[block]].address : 0;
}

// An edge that the old build lacks stays unknown: it may stand for a path that was longer there.
static void carry_edge(const FunctionCounts *old, const Cfg *cfg, const BlockMatch *blocks,
                       FlowEdge *edge)
{
    uint64_t to = old_address(old, blocks, edge->to);
    if (!to || edge->from == NONE)
        return;
    uint64_t source = cfg_edge_source(cfg, edge->from);
    uint64_t from = source ? old_address(old, blocks, cfg_block_at(cfg, source)) : 0;
    uint64_t count = from || !source ? counts_edge(old, from, to) : 0;
    edge->flow = (FlowCount){count, count > 0};
}

// The indirect call or jump of a block that is nearest to an offset in it, or 0.
static uint64_t nearest_site(const Cfg *cfg, const Block *block, uint64_t offset)
{
    uint64_t site = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < block->count; i++) {
        const Insn *insn = &cfg->steps.items[block->first + i].insn;
        uint64_t at = insn->address - block->address;
        uint64_t distance = MAX(at, offset) - MIN(at, offset);
        if ((insn->form.flow == FLOW_CALL_INDIRECT || insn->form.flow == FLOW_JUMP_INDIRECT) &&
            !insn_has(insn, INSN_PC_RELATIVE) && distance < least) {
            site = insn->address;
            least = distance;
        }
    }
    return site;
}

static uint64_t moved_target(const FunctionMatch *match, uint64_t target)
{
    const FunctionCounts *old = profile_function(match->old, target);
    uint32_t new = old ? match->to_new[old - match->old->functions.items] : NONE;
    return new == NONE ? 0 : match->program->functions.items[new].address;
}

static void carry_targets(const FunctionMatch *match, const FunctionCounts *old, const Cfg *cfg,
                          const BlockMatch *blocks, FunctionCounts *counts)
{
    VEC_EACH (target, &old->targets) {
        const BlockCount *block = counts_block_at(old, target->site);
        uint32_t new = block && block->count ? blocks->to_new[block - old->blocks.items] : NONE;
        if (new == NONE)
            continue;
        uint64_t site = nearest_site(cfg, &cfg->blocks.items[new], target->site - block->address);
        double change = (double)counts_at(counts, site) / (double)block->count;
        if (site && change > 0)
            VEC_PUSH(&counts->targets, {site, moved_target(match, target->target),
                                        count_scale(target->count, change)});
    }
    function_counts_normalize(counts);
}

// A block that is paired only by its place does not count as found. Padding does.
static double matched_weight(const FunctionCounts *old, const Cfg *cfg, const BlockMatch *blocks)
{
    double weight = 0;
    for (size_t i = 0; i < old->blocks.count; i++) {
        const BlockCount *block = &old->blocks.items[i];
        uint32_t new = blocks->to_new[i];
        uint32_t hash = new == NONE ? 0 : block_hash(cfg, &cfg->blocks.items[new]);
        if (!((hash ^ block->hash) & HASH_LOOSE))
            weight += (double)block->count * block->size;
    }
    return weight;
}

static void carry_function(const FunctionMatch *match, const FunctionCounts *old, const Cfg *cfg,
                           Carried *carried)
{
    BlockMatch blocks = match_blocks(old, cfg);
    FlowGraph graph = cfg_flow_graph(cfg);
    for (uint32_t i = 0; i < cfg->code_blocks; i++)
        if (blocks.to_old[i] != NONE)
            graph.nodes.items[i] = (FlowCount){old->blocks.items[blocks.to_old[i]].count, true};
    VEC_EACH (edge, &graph.edges)
        carry_edge(old, cfg, &blocks, edge);
    graph.edges.items[0].flow = (FlowCount){old->calls, true};
    carried->counts = cfg_flow_finish(cfg, &graph);
    carried->matched_weight = matched_weight(old, cfg, &blocks);
    carry_targets(match, old, cfg, &blocks, &carried->counts);
    block_match_deinit(&blocks);
}

static FunctionCounts guess_function(const Cfg *cfg, uint64_t calls)
{
    FlowGraph graph = cfg_flow_graph(cfg);
    graph.edges.items[0].flow = (FlowCount){calls, true};
    return cfg_flow_finish(cfg, &graph);
}

static void carry_one(void *context, size_t index, unsigned worker)
{
    Carrying *run = context;
    const FunctionMatch *match = &run->match;
    Carried *carried = &run->wave.items[index];
    Cfg *cfg = &run->cfgs[worker];
    if (!cfg->program)
        cfg_init(cfg, match->program);
    if (cfg_build(cfg, &match->program->functions.items[carried->function]))
        return;
    uint32_t old = match->to_old[carried->function];
    if (old == NONE)
        carried->counts = guess_function(cfg, run->calls[carried->function]);
    else
        carry_function(match, &match->old->functions.items[old], cfg, carried);
    list_calls(cfg, &carried->counts, &carried->calls);
}

static void keep_result(Carrying *run, Carried *carried, Profile *fresh, ProfileMatch *report)
{
    VEC_EACH (call, &carried->calls) {
        if (call->callee) {
            uint64_t *calls = &run->calls[call->callee - run->match.program->functions.items];
            *calls = count_add(*calls, call->count);
        }
    }
    VEC_FREE(&carried->calls);
    if (function_counts_work(&carried->counts) == 0) {
        function_counts_deinit(&carried->counts);
        return;
    }
    VEC_PUSH(&fresh->functions, carried->counts);
    uint32_t old = run->match.to_old[carried->function];
    if (old == NONE)
        report->guessed++;
    else if (run->match.by_name[old])
        report->by_name++;
    else
        report->by_code++;
    report->matched_weight += carried->matched_weight;
}

static bool start_wave(Carrying *run)
{
    run->wave.count = 0;
    for (uint32_t i = 0; i < run->match.program->functions.count; i++) {
        if (run->is_taken[i] || (run->match.to_old[i] == NONE && !run->calls[i]))
            continue;
        if (run->match.to_old[i] == NONE)
            match_called_function(&run->match, i, run->calls[i]);
        run->is_taken[i] = true;
        VEC_PUSH(&run->wave, {.function = i});
    }
    return run->wave.count > 0;
}

void carry_stale_profile(const Profile *old, const Program *program, unsigned threads,
                         Profile *fresh, ProfileMatch *report)
{
    Carrying run = {
        .match = match_functions(old, program, threads),
        .is_taken = xcalloc(program->functions.count + 1, sizeof(bool)),
        .calls = xcalloc(program->functions.count + 1, sizeof(uint64_t)),
    };
    while (start_wave(&run)) {
        pool_run(pool_size(threads), run.wave.count, carry_one, &run);
        VEC_EACH (carried, &run.wave)
            keep_result(&run, carried, fresh, report);
    }
    VEC_SORT(&fresh->functions, compare_by_key);
    fresh->sampled = old->sampled;
    report->functions += old->functions.count;
    VEC_EACH (function, &old->functions)
        report->weight += function_counts_work(function);
    for (size_t i = 0; i < COUNT_OF(run.cfgs); i++)
        cfg_deinit(&run.cfgs[i]);
    VEC_FREE(&run.wave);
    free(run.is_taken);
    free(run.calls);
    function_match_deinit(&run.match);
}
