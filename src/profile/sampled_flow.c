// Most blocks of a large program get no sample, so taking each block's count at its word would call
// most of the hot code cold. But blocks that always run together pool their samples, and that a
// long path got none says more than that a short one did. So this finds the flow that makes the
// samples likeliest, taking them as Poisson counts, with a weak guess for each branch to settle
// what they leave open. It does so by least squares, again and again, with variances from the last
// round.
#include "profile/sampled_flow.h"

#include "profile/least_squares.h"

#include <math.h>

enum {
    ROUNDS = 16
};

// How many samples the guess for a branch is worth.
#define GUESS_WEIGHT 0.4
// By how much each sample that an instruction should have got, and each that it did get, lowers
// the trust in it.
#define DOUBT_PER_EXPECTED 0.7
#define DOUBT_PER_SEEN 0.8
// Against entering at a landing pad, or another place that no edge leads to.
#define SIDE_ENTRY_COST 2000.0
#define LEAST_RATE 1e-9

typedef struct {
    const FlowGraph *graph;
    const Sightings *sightings;
    double calls;
    uint32_t code_blocks;
    VEC(double) guesses;  // by edge: its share of its block's flow; 0 if it is left out
    NoisyArcs arcs;       // the code blocks, then the edges
    Rates rates;
} Estimating;

static bool is_cold_part(const Cfg *cfg, const Block *block)
{
    const Part *entry = &cfg->program->parts.items[cfg->function->part];
    return block->kind == BLOCK_CODE && block->address - entry->start >= entry->end - entry->start;
}

// Without a profile, a compiler's choice of which way falls through says little.
static double guess_odds(const Cfg *cfg, const FlowEdge *edge)
{
    if (edge->from == NONE || edge->to == NONE)
        return edge->is_rare && edge->to == NONE ? 0 : 1;
    const Block *from = &cfg->blocks.items[edge->from];
    const Block *to = &cfg->blocks.items[edge->to];
    if (is_cold_part(cfg, to) && !is_cold_part(cfg, from))
        return 0.01;
    if (to->kind == BLOCK_CODE && cfg_last_step(cfg, to)->marks & STEP_NO_RETURN)
        return 0.05;
    return edge->to == from->taken && to->address > from->address ? 0.8 : 1;
}

static void guess_branches(const Cfg *cfg, Estimating *run)
{
    double *totals = xcalloc(cfg->blocks.count, sizeof *totals);
    VEC_EACH (edge, &run->graph->edges) {
        VEC_PUSH(&run->guesses, guess_odds(cfg, edge));
        if (edge->from != NONE)
            totals[edge->from] += VEC_LAST(&run->guesses);
    }
    for (size_t i = 0; i < run->guesses.count; i++)
        if (run->graph->edges.items[i].from != NONE && run->guesses.items[i] > 0)
            run->guesses.items[i] /= totals[run->graph->edges.items[i].from];
    free(totals);
}

// Block n is entered at vertex n. A code block is an arc from there to a vertex of its own.
static uint32_t build_arcs(Estimating *run)
{
    uint32_t count = (uint32_t)run->graph->nodes.count;
    uint32_t outside = count + run->code_blocks;
    for (uint32_t i = 0; i < run->code_blocks; i++)
        VEC_PUSH(&run->arcs, {i, .to = count + i});
    for (size_t i = 0; i < run->guesses.count; i++) {
        const FlowEdge *edge = &run->graph->edges.items[i];
        uint32_t from = edge->from < run->code_blocks ? count + edge->from : edge->from;
        if (run->guesses.items[i] == 0)
            from = outside;
        VEC_PUSH(&run->arcs, {MIN(from, outside), .to = MIN(edge->to, outside)});
    }
    return outside + 1;
}

static void start_evenly(Estimating *run)
{
    double samples = 0;
    double cost = 0;
    VEC_EACH (sighting, run->sightings) {
        samples += sighting->samples;
        cost += sighting->cost;
    }
    double rate = fmax(samples > 0 ? samples / cost : run->calls, LEAST_RATE);
    VEC_ZEROED(&run->rates.nodes, run->graph->nodes.count);
    VEC_ZEROED(&run->rates.edges, run->guesses.count);
    VEC_EACH (node, &run->rates.nodes)
        *node = rate;
    for (size_t i = 0; i < run->guesses.count; i++)
        run->rates.edges.items[i] = rate * run->guesses.items[i];
}

static void expect(NoisyArc *arc, double samples, double cost, double rate)
{
    arc->estimate = samples / cost;
    arc->variance = rate / cost;
}

// What an instruction really costs varies widely, above all upward. So none may count for more than
// a few samples, however many it got or should have got.
static void expect_blocks(Estimating *run)
{
    Sighting *sums = xcalloc(run->code_blocks, sizeof *sums);
    const double *rates = run->rates.nodes.items;
    VEC_EACH (sighting, run->sightings) {
        double expected = sighting->cost * rates[sighting->block];
        double weight =
            1 / (1 + DOUBT_PER_EXPECTED * expected + DOUBT_PER_SEEN * sighting->samples);
        sums[sighting->block].cost += weight * sighting->cost;
        sums[sighting->block].samples += weight * sighting->samples;
    }
    for (uint32_t i = 0; i < run->code_blocks; i++)
        expect(&run->arcs.items[i], sums[i].samples, sums[i].cost, rates[i]);
    free(sums);
}

static void expect_edge(Estimating *run, size_t index)
{
    const FlowEdge *edge = &run->graph->edges.items[index];
    NoisyArc *arc = &run->arcs.items[run->code_blocks + index];
    double rate = fmax(run->rates.edges.items[index], LEAST_RATE);
    double guess = run->guesses.items[index];
    if (index == 0 && run->calls > 0)
        expect(arc, 1, 1 / run->calls, rate);
    else if (edge->is_rare)
        expect(arc, 0, SIDE_ENTRY_COST, rate);
    else if (guess == 1)  // the only way on, about which there is nothing to guess
        *arc = (NoisyArc){arc->from, arc->to, rate, .variance = 1000 * rate * rate};
    else
        expect(arc, GUESS_WEIGHT * guess, GUESS_WEIGHT / run->rates.nodes.items[edge->from], rate);
}

// A round may overshoot, even to below zero.
static double next_rate(double old, double fitted)
{
    return fmax(fmin(fmax(fitted, old / 4), old * 1000), LEAST_RATE);
}

static void improve(Estimating *run, Fitter *fitter)
{
    double *nodes = run->rates.nodes.items;
    double *edges = run->rates.edges.items;
    expect_blocks(run);
    for (size_t i = 0; i < run->guesses.count; i++)
        expect_edge(run, i);
    fitter_fit(fitter, &run->arcs);
    for (uint32_t i = 0; i < run->graph->nodes.count; i++)
        nodes[i] = i < run->code_blocks ? next_rate(nodes[i], run->arcs.items[i].flow) : LEAST_RATE;
    for (size_t i = 0; i < run->guesses.count; i++) {
        edges[i] = next_rate(edges[i], run->arcs.items[run->code_blocks + i].flow);
        uint32_t to = run->graph->edges.items[i].to;
        if (to != NONE && to >= run->code_blocks)
            nodes[to] += edges[i];
    }
}

Rates estimate_rates(const Cfg *cfg, const FlowGraph *graph, const Sightings *sightings,
                     double calls)
{
    Estimating run = {graph, sightings, calls, .code_blocks = cfg->code_blocks};
    guess_branches(cfg, &run);
    uint32_t vertex_count = build_arcs(&run);
    Fitter *fitter = fitter_create(&run.arcs, vertex_count);
    start_evenly(&run);
    for (int round = 0; round < ROUNDS; round++)
        improve(&run, fitter);
    fitter_destroy(fitter);
    VEC_FREE(&run.arcs);
    VEC_FREE(&run.guesses);
    return run.rates;
}

void rates_deinit(Rates *rates)
{
    VEC_FREE(&rates->nodes);
    VEC_FREE(&rates->edges);
}
