// Each function that was seen is estimated twice. The first time tells what one
// call of it costs, and which rates count as cold. The second time, a sample in a callee can
// therefore also count for the block that called it, which doubles the evidence. Then come, in
// waves, the functions that were never seen but are called from hot code: they are too short to be
// hit, and belong beside their callers.
#include "profile/sampled.h"

#include "base/pool.h"
#include "profile/calls.h"
#include "profile/cfg_flow.h"
#include "profile/sampled_flow.h"
#include "profile/step_cost.h"

#include <math.h>

// A longer callee has loops, so its time says less about how often it is called.
#define MOST_CALLEE_COST 200.0
#define UNSEEN_CALLEE_COST 100.0
// Against a path that throws or aborts, which would otherwise be the cheapest way out.
#define NO_RETURN_COST 2000.0
// What it is worth that a call was on some stack, in samples.
#define PRESENCE 1.5
// The slowest of the blocks that were not seen are taken never to have run, for as long as they add
// up to less than this share of the time. Most are paths for errors, which would dilute hot code.
#define COLD_SHARE 0.004
#define MOST_COLD_RATE 0.005
// As at 1 kHz; and the least that keeps small rates from being rounded away.
#define USUAL_SAMPLE_COST 8e6
#define LEAST_SAMPLE_COST 1e5

enum {
    RATE_CLASSES = 16  // each has half the rate of the one before, from MOST_COLD_RATE down
};

typedef struct {
    bool is_seen, is_taken;
    double cost;   // of one call, less that of its callees; 0 if unknown
    double calls;  // the rate at which the functions estimated so far call it
} Known;

typedef struct {
    uint32_t function;
    FunctionCounts counts;  // with no blocks if the function cannot be copied
    CallCounts calls;
    double cost, misfit;
    float unseen[RATE_CLASSES];  // the samples that blocks with none were expected to get
} Estimate;

typedef struct {
    const Observations *observed;
    const Program *program;
    Known *known;  // by function
    double sample_cost, cold_rate;
    bool uses_callees;
    VEC(Estimate) wave;
    Cfg cfgs[POOL_MAX_WORKERS];
} Sampling;

// One function's evidence.
typedef struct {
    const Sampling *run;
    const Cfg *cfg;
    Sightings sightings;  // first one for each step
    VEC(TargetCount) targets;
} Evidence;

static Known *known_of(const Sampling *run, const Function *function)
{
    return &run->known[function - run->program->functions.items];
}

static double cost_of(const Sampling *run, const Function *callee)
{
    return callee && known_of(run, callee)->cost > 0 ? known_of(run, callee)->cost
                                                     : UNSEEN_CALLEE_COST;
}

static uint64_t count_of(const Sampling *run, double rate)
{
    return (uint64_t)fmin(rate * run->sample_cost + 0.5, 0x1p62);
}

// The frame of a callee that ends in a tail call is gone, and its own callee shows in its place.
static bool may_be_callee(const Program *program, const Insn *call, const Function *function)
{
    if (call->form.flow == FLOW_CALL || insn_has(call, INSN_PC_RELATIVE))
        return function == program_callee(program, call);
    return !function ||
           program->parts.items[function->part].marks & (PART_ADDRESS_TAKEN | PART_EXPORTED);
}

static void add_call(Evidence *evidence, const Step *step)
{
    const Insn *insn = &step->insn;
    const Sampling *run = evidence->run;
    const ObservationList *calls = &run->observed->calls;
    bool is_indirect = insn->form.flow == FLOW_CALL_INDIRECT && !insn_has(insn, INSN_PC_RELATIVE);
    double cost = cost_of(run, is_indirect ? NULL : program_callee(run->program, insn));
    cost = run->uses_callees ? fmin(cost, MOST_CALLEE_COST) : 0;
    double rate = 0;
    size_t first = VEC_LOWER_BOUND(calls, insn_end(insn));
    size_t end = VEC_LOWER_BOUND(calls, insn_end(insn) + 1);
    for (size_t i = first; i < end; i++) {
        const Function *callee = program_function_at(run->program, calls->items[i].to);
        bool fits = may_be_callee(run->program, insn, callee);
        double samples = fits && callee ? (double)calls->items[i].count : 0;
        rate += samples / cost_of(run, callee);
        if (is_indirect)
            VEC_PUSH(&evidence->targets,
                     {insn->address, fits && callee ? callee->address : 0,
                      count_of(run, fmax(samples, PRESENCE) / cost_of(run, callee))});
    }
    double samples = fmax(rate * cost, first < end ? PRESENCE : 0);
    VEC_PUSH(&evidence->sightings, {step->block, cost, samples});
}

// Returns how many samples are not at an instruction.
static double gather_evidence(Evidence *evidence)
{
    const Cfg *cfg = evidence->cfg;
    VEC_ZEROED(&evidence->sightings, cfg->steps.count);
    for (uint32_t i = 0; i < cfg->steps.count; i++)
        evidence->sightings.items[i] = (Sighting){cfg->steps.items[i].block, step_cost(cfg, i), 0};
    const ObservationList *samples = &evidence->run->observed->records;
    double misfit = 0;
    EACH_PART (part, cfg->program, cfg->function) {
        for (size_t i = VEC_LOWER_BOUND(samples, part->start);
             i < samples->count && samples->items[i].from < part->end; i++) {
            uint32_t step = cfg_step_at(cfg, samples->items[i].from);
            if (step != NONE && !evidence->run->observed->are_precise)
                step = step_to_blame(cfg, step);
            if (step == NONE)
                misfit += (double)samples->items[i].count;
            else
                evidence->sightings.items[step].samples += (double)samples->items[i].count;
        }
    }
    VEC_EACH (step, &cfg->steps) {
        if (insn_is_call(&step->insn))
            add_call(evidence, step);
        if (step->marks & STEP_NO_RETURN || step->insn.form.flow == FLOW_STOP)
            VEC_PUSH(&evidence->sightings, {step->block, .cost = NO_RETURN_COST});
    }
    return misfit;
}

static void round_rates(const Evidence *evidence, const Rates *rates, FlowGraph *graph)
{
    const Sampling *run = evidence->run;
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i].count || rates->nodes.items[i] >= run->cold_rate)
            graph->nodes.items[i].count = MAX(count_of(run, rates->nodes.items[i]), 1);
    for (size_t i = 0; i < graph->edges.count; i++) {
        FlowEdge *edge = &graph->edges.items[i];
        if ((edge->from == NONE || graph->nodes.items[edge->from].count) &&
            (edge->to == NONE || graph->nodes.items[edge->to].count))
            edge->flow.count = count_of(run, rates->edges.items[i]);
    }
}

// Scales each site's targets to the count of its block.
static void add_targets(const Evidence *evidence, FunctionCounts *counts)
{
    VEC_APPEND(&counts->targets, evidence->targets.items, evidence->targets.count);
    function_counts_normalize(counts);
    for (size_t first = 0, end = 0; first < counts->targets.count; first = end) {
        TargetCount *targets = counts->targets.items;
        double total = 1;
        for (; end < counts->targets.count && targets[end].site == targets[first].site; end++)
            total += (double)targets[end].count;
        double factor = (double)counts_at(counts, targets[first].site) / total;
        for (size_t i = first; i < end; i++)
            targets[i].count = count_scale(targets[i].count, factor);
    }
}

static double cost_of_a_call(const Evidence *evidence, const Rates *rates)
{
    double work = 0;
    for (uint32_t i = 0; i < evidence->cfg->steps.count; i++) {
        const Sighting *sighting = &evidence->sightings.items[i];
        work += rates->nodes.items[sighting->block] * sighting->cost;
    }
    return work / rates->edges.items[0];
}

static void tally_unseen(const Evidence *evidence, const Rates *rates, const FlowGraph *graph,
                         Estimate *estimate)
{
    for (uint32_t i = 0; i < evidence->cfg->steps.count; i++) {
        const Sighting *sighting = &evidence->sightings.items[i];
        double rate = rates->nodes.items[sighting->block];
        if (!graph->nodes.items[sighting->block].count && rate < MOST_COLD_RATE)
            estimate->unseen[MIN(ilogb(MOST_COLD_RATE / rate), RATE_CLASSES - 1)] +=
                (float)(rate * sighting->cost);
    }
}

static void estimate_function(const Sampling *run, const Cfg *cfg, Estimate *estimate)
{
    Evidence evidence = {run, .cfg = cfg};
    estimate->misfit = gather_evidence(&evidence);
    FlowGraph graph = cfg_flow_graph(cfg);
    const Known *known = &run->known[estimate->function];
    Rates rates =
        estimate_rates(cfg, &graph, &evidence.sightings, known->is_seen ? 0 : known->calls);
    estimate->cost = cost_of_a_call(&evidence, &rates);
    VEC_EACH (sighting, &evidence.sightings)
        graph.nodes.items[sighting->block].count |= sighting->samples > 0;
    tally_unseen(&evidence, &rates, &graph, estimate);
    round_rates(&evidence, &rates, &graph);
    estimate->counts = cfg_flow_counts(cfg, &graph);
    add_targets(&evidence, &estimate->counts);
    list_calls(cfg, &estimate->counts, &estimate->calls);
    rates_deinit(&rates);
    flow_graph_deinit(&graph);
    VEC_FREE(&evidence.targets);
    VEC_FREE(&evidence.sightings);
}

static void estimate_one(void *context, size_t index, unsigned worker)
{
    Sampling *run = context;
    Estimate *estimate = &run->wave.items[index];
    Cfg *cfg = &run->cfgs[worker];
    if (!cfg->program)
        cfg_init(cfg, run->program);
    if (!cfg_build(cfg, &run->program->functions.items[estimate->function]))
        estimate_function(run, cfg, estimate);
}

// Returns how many samples are in no function.
static double mark_seen(Sampling *run)
{
    double misfit = 0;
    VEC_EACH (sample, &run->observed->records) {
        const Function *function = program_function_at(run->program, sample->from);
        if (function)
            known_of(run, function)->is_seen = true;
        else if (!program_code_at(run->program, sample->from))
            misfit += (double)sample->count;
    }
    VEC_EACH (call, &run->observed->calls) {
        const Function *caller = program_function_at(run->program, call->from - 1);
        if (caller)
            known_of(run, caller)->is_seen = true;
    }
    return misfit;
}

static bool run_wave(Sampling *run, unsigned threads)
{
    run->wave.count = 0;
    for (uint32_t i = 0; i < run->program->functions.count; i++) {
        const Known *known = &run->known[i];
        if (!known->is_taken && (known->is_seen || known->calls >= run->cold_rate))
            VEC_PUSH(&run->wave, {.function = i});
    }
    pool_run(pool_size(threads), run->wave.count, estimate_one, run);
    return run->wave.count > 0;
}

static double choose_cold_rate(const Sampling *run)
{
    double allowed = 0;
    VEC_EACH (sample, &run->observed->records)
        allowed += COLD_SHARE * (double)sample->count;
    int class = RATE_CLASSES;
    while (class > 0 && allowed >= 0) {
        class --;
        VEC_EACH (estimate, &run->wave)
            allowed -= estimate->unseen[class];
    }
    return fmax(ldexp(MOST_COLD_RATE, -class - (allowed < 0)), 1 / run->sample_cost);
}

static void learn_costs(Sampling *run, unsigned threads)
{
    run_wave(run, threads);
    run->cold_rate = choose_cold_rate(run);
    VEC_EACH (estimate, &run->wave) {
        run->known[estimate->function].cost = estimate->cost;
        function_counts_deinit(&estimate->counts);
        VEC_FREE(&estimate->calls);
    }
    run->uses_callees = run->observed->calls.count > 0;
}

static void keep_estimate(Sampling *run, Estimate *estimate, Profile *profile, ProfileMatch *report)
{
    Known *known = &run->known[estimate->function];
    known->is_taken = true;
    VEC_EACH (call, &estimate->calls)
        if (call->callee)
            known_of(run, call->callee)->calls += (double)call->count / run->sample_cost;
    VEC_FREE(&estimate->calls);
    if (function_counts_work(&estimate->counts) == 0) {
        function_counts_deinit(&estimate->counts);
        return;
    }
    VEC_PUSH(&profile->functions, estimate->counts);
    report->functions += known->is_seen;
    report->by_name += known->is_seen;
    report->guessed += !known->is_seen;
}

double profile_from_samples(const Observations *observed, const Program *program, unsigned threads,
                            Profile *profile, ProfileMatch *report)
{
    Sampling run = {observed, program,
                    .known = xcalloc(program->functions.count + 1, sizeof(Known))};
    double cost = observed->sample_cost;
    run.sample_cost = cost > 0 ? fmax(cost, LEAST_SAMPLE_COST) : USUAL_SAMPLE_COST;
    run.cold_rate = MOST_COLD_RATE;
    double misfit = mark_seen(&run);
    learn_costs(&run, threads);
    while (run_wave(&run, threads)) {
        VEC_EACH (estimate, &run.wave) {
            misfit += estimate->misfit;
            keep_estimate(&run, estimate, profile, report);
        }
    }
    VEC_SORT(&profile->functions, compare_by_key);
    for (size_t i = 0; i < COUNT_OF(run.cfgs); i++)
        cfg_deinit(&run.cfgs[i]);
    VEC_FREE(&run.wave);
    free(run.known);
    return misfit;
}
