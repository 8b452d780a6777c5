#include "pipeline/analysis.h"

// Figures closer than this are the same.
static const double TOLERANCE = 0.005;
// The window is to blame if an endless one would save this share of the time.
static const double WINDOW_SHARE = 0.1;

const char *limit_key(Limit limit)
{
#define X(name, key) key,
    static const char *const keys[] = {LIMITS(X)};
#undef X
    return keys[limit];
}

static void list_insns(const Body *body, Analysis *analysis)
{
    VEC_EACH (step, &body->steps) {
        const Demand *demand = &step->demand;
        InsnCost cost = {step->insn,
                         demand->unknown,
                         demand->slots,
                         demand->compute.latency,
                         .straddles = step->straddles,
                         .loads = demand->load.exists,
                         .load_latency = step->store_renamed ? 0 : demand->load.latency,
                         .store = step->store,
                         .store_distance = step->store_distance,
                         .store_stalls = step->store != NONE && !step->store_fits};
        for (uint32_t i = 0; i < step->node_count; i++)
            EACH_USE (use, &body->nodes.items[step->first_node + i].stage)
                VEC_PUSH(&cost.uses, *use);
        VEC_PUSH(&analysis->insns, cost);
        analysis->calls |= insn_is_call(&step->insn);
    }
}

static void bound_by_ports(const Body *body, Analysis *analysis)
{
    PortLoad *by_step = xcalloc(body->steps.count, sizeof *by_step);
    balance_ports(body, &analysis->ports, by_step);
    for (size_t i = 0; i < body->steps.count; i++)
        analysis->insns.items[i].ports = by_step[i];
    free(by_step);
    double most = 0;
    for (unsigned port = 0; port < MAX_PORTS; port++)
        most = MAX(most, analysis->ports.cycles[port]);
    for (unsigned port = 0; most > 0 && port < MAX_PORTS; port++)
        if (analysis->ports.cycles[port] > most - TOLERANCE)
            analysis->busiest_ports |= 1U << port;
    analysis->bounds[LIMIT_PORT] = most;
}

static void bound_by_chain(const Body *body, Analysis *analysis)
{
    find_critical_chain(body, &analysis->chain);
    VEC_EACH (link, &analysis->chain.links)
        analysis->insns.items[link->step].is_critical = true;
    analysis->bounds[LIMIT_CHAIN] = (double)analysis->chain.latency / analysis->chain.iterations;
}

static void name_limit(const Body *body, Analysis *analysis)
{
    for (Limit limit = LIMIT_CHAIN; limit < LIMIT_COUNT; limit++)
        if (analysis->bounds[limit] > analysis->bounds[analysis->limit] + TOLERANCE)
            analysis->limit = limit;
    double bound = analysis->bounds[analysis->limit];
    // The simulation's figure is a mean over a finite run.
    if (analysis->cycles < bound * (1 + TOLERANCE))
        analysis->cycles = bound;
    double enough = analysis->cycles * (1 - WINDOW_SHARE);
    if (bound < enough && simulate(body, (SimulationPlan){.endless_window = true}, NULL) < enough)
        analysis->limit = LIMIT_WINDOW;
}

void analyse_path(const Core *core, const InsnList *lead_in, const InsnList *path,
                  uint32_t timeline_iterations, Analysis *analysis)
{
    *analysis = no_analysis(core);
    Body body;
    bool known = body_build(core, lead_in, path, &body);
    list_insns(&body, analysis);
    if (known) {
        analysis->slots = body.slots;
        analysis->bounds[LIMIT_FRONT_END] = body.fetch_cycles;
        analysis->bounds[LIMIT_ISSUE] = (double)body.slots / core->issue_width;
        bound_by_ports(&body, analysis);
        bound_by_chain(&body, analysis);
        analysis->cycles =
            simulate(&body, (SimulationPlan){.timeline_iterations = timeline_iterations},
                     &analysis->timeline);
        name_limit(&body, analysis);
    }
    body_deinit(&body);
}

void analysis_deinit(Analysis *analysis)
{
    VEC_EACH (cost, &analysis->insns)
        VEC_FREE(&cost->uses);
    VEC_FREE(&analysis->insns);
    VEC_FREE(&analysis->chain.links);
    VEC_FREE(&analysis->timeline);
}
