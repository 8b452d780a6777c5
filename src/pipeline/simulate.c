// A scheduler prefers the oldest operation that is ready, so nothing depends on a younger one. Each
// instruction can therefore be taken from fetching to retirement in one go, in program order,
// booking the first free cycle of each port that it needs.
#include "pipeline/simulate.h"

enum {
    // A run fills the window this many times, and its second half is measured.
    WINDOWS = 12,
    LEAST_ITERATIONS = 24,
};

typedef struct {
    PortSet busy;
    uint8_t leaving[MAX_PORTS];  // operations that stop waiting for each port
} Cycle;

// A point that instructions pass in order, so many in a cycle.
typedef struct {
    uint32_t cycle, used;
} Gate;

typedef struct {
    const Body *body;
    SimulationPlan trial;
    VEC(Cycle) cycles;
    uint32_t *starts;    // of each node in each iteration
    U32Vec retirements;  // of each slot
    Gate issue, retire;
    uint32_t waiting[MAX_PORTS];
    uint32_t counted;  // `waiting` is as at the start of this cycle
} Simulation;

static Cycle *cycle_at(Simulation *sim, uint32_t cycle)
{
    while (sim->cycles.count <= cycle)
        VEC_PUSH(&sim->cycles, (Cycle){0});
    return &sim->cycles.items[cycle];
}

static uint32_t pass_gate(Gate *gate, uint32_t earliest, unsigned slots, unsigned width)
{
    if (gate->cycle < earliest)
        *gate = (Gate){earliest, 0};
    for (gate->used += slots; gate->used > width; gate->used -= width)
        gate->cycle++;
    return gate->cycle;
}

static void count_waiting(Simulation *sim, uint32_t cycle)
{
    for (; sim->counted < cycle; sim->counted++) {
        const Cycle *past = cycle_at(sim, sim->counted);
        for (unsigned port = 0; port < MAX_PORTS; port++)
            sim->waiting[port] -= past->leaving[port];
    }
}

static bool has_room(const Simulation *sim, const BodyStep *step)
{
    PortSet wanted = 0;
    for (uint32_t i = 0; i < step->node_count; i++)
        EACH_USE (use, &sim->body->nodes.items[step->first_node + i].stage)
            wanted |= use->ports;
    const Queue *queues = sim->body->core->queues;
    for (const Queue *queue = queues; queue < queues + MAX_QUEUES && queue->ports; queue++) {
        uint32_t waiting = 0;
        for (PortSet left = queue->ports; left; left &= left - 1)
            waiting += sim->waiting[__builtin_ctz(left)];
        if (queue->ports & wanted && waiting >= queue->size)
            return false;
    }
    return true;
}

static uint32_t issue(Simulation *sim, const BodyStep *step, uint32_t iteration)
{
    const Core *core = sim->body->core;
    uint32_t cycle = (uint32_t)(iteration * sim->body->fetch_cycles) + step->fetch_cycle;
    cycle = MAX(cycle, sim->issue.cycle);
    size_t held = sim->retirements.count + step->demand.slots;
    if (!sim->trial.endless_window && held > core->window)
        cycle = MAX(cycle, sim->retirements.items[held - core->window - 1] + 1);
    count_waiting(sim, cycle);
    while (!sim->trial.endless_window && !has_room(sim, step))
        count_waiting(sim, ++cycle);
    cycle = pass_gate(&sim->issue, cycle, step->demand.slots, core->issue_width);
    count_waiting(sim, cycle);
    return cycle;
}

static unsigned least_wanted(const Simulation *sim, PortSet ports)
{
    unsigned best = (unsigned)__builtin_ctz(ports);
    for (PortSet left = ports; left; left &= left - 1) {
        unsigned port = (unsigned)__builtin_ctz(left);
        if (sim->waiting[port] <= sim->waiting[best])
            best = port;
    }
    return best;
}

// Outside a pool, a port is chosen at issue, by the length of its queue, so an operation may wait
// while another port is idle. Returns the first cycle that it books, and raises `end` to the last.
static uint32_t book(Simulation *sim, PortSet ports, unsigned count, uint32_t ready, uint32_t *end)
{
    bool is_pooled = ports & (sim->body->core->units | sim->body->core->pooled);
    uint32_t first = NONE;
    for (unsigned i = 0; i < count; i++) {
        PortSet allowed = is_pooled ? ports : 1U << least_wanted(sim, ports);
        uint32_t cycle = ready;
        while (!(allowed & ~cycle_at(sim, cycle)->busy))
            cycle++;
        Cycle *booked = cycle_at(sim, cycle);
        unsigned port = least_wanted(sim, allowed & ~booked->busy);
        booked->busy |= 1U << port;
        booked->leaving[port]++;
        sim->waiting[port]++;
        first = MIN(first, cycle);
        *end = MAX(*end, cycle);
    }
    return first;
}

static uint32_t ready_cycle(const Simulation *sim, const BodyTask *node, uint32_t iteration)
{
    uint32_t ready = 0;
    for (uint32_t i = 0; i < node->input_count; i++) {
        const Dependency *input = &sim->body->inputs.items[node->first_input + i];
        if (input->distance > iteration)
            continue;
        size_t instance = (iteration - input->distance) * sim->body->nodes.count + input->from;
        ready = MAX(ready, sim->starts[instance] + input->latency);
    }
    return ready;
}

// Returns the cycle that the node's latency counts from.
static uint32_t run_node(Simulation *sim, const BodyTask *node, uint32_t iteration, uint32_t issued)
{
    uint32_t start = MAX(ready_cycle(sim, node, iteration), issued + 1);
    uint32_t end = start;
    EACH_USE (use, &node->stage) {
        // A fraction of a cycle is a whole one in that share of the iterations.
        unsigned count = (unsigned)(use->cycles * (float)(iteration + 1)) -
                         (unsigned)(use->cycles * (float)iteration);
        if (count)
            start = book(sim, use->ports, count, start, &end);
    }
    return MAX(start + node->stage.latency, end + !!node->stage.latency) - node->stage.latency;
}

static Passage run_step(Simulation *sim, const BodyStep *step, uint32_t iteration)
{
    const Body *body = sim->body;
    Passage passage = {.issued = issue(sim, step, iteration)};
    for (uint32_t i = step->first_node; i < step->first_node + step->node_count; i++) {
        const BodyTask *node = &body->nodes.items[i];
        uint32_t start = run_node(sim, node, iteration, passage.issued);
        sim->starts[iteration * body->nodes.count + i] = start;
        uint32_t end = start + MAX(node->stage.latency, !!node->stage.uses[0].ports);
        passage.finished = MAX(passage.finished, end);
        if (i == step->main_node) {
            passage.started = start;
        } else if (i == step->first_node && step->demand.load.exists) {
            passage.load_started = start;
            passage.loaded = end;
        }
    }
    passage.retired =
        pass_gate(&sim->retire, passage.finished, step->demand.slots, body->core->retire_width);
    for (unsigned i = 0; i < step->demand.slots; i++)
        VEC_PUSH(&sim->retirements, passage.retired);
    return passage;
}

// The slope of a straight line through the points, which evens out any rhythm among them.
static double slope(const uint32_t *values, size_t count)
{
    double middle = (double)(count - 1) / 2;
    double moment = 0;
    double spread = 0;
    for (size_t i = 0; i < count; i++) {
        moment += ((double)i - middle) * (values[i] - values[0]);
        spread += ((double)i - middle) * ((double)i - middle);
    }
    return moment / spread;
}

double simulate(const Body *body, SimulationPlan trial, Timeline *timeline)
{
    uint32_t iterations = MAX(LEAST_ITERATIONS, WINDOWS * body->core->window / body->slots);
    iterations = MAX(iterations, trial.timeline_iterations);
    Simulation sim = {body, trial,
                      .starts = xcalloc(iterations * body->nodes.count, sizeof *sim.starts)};
    VEC_RESERVE(&sim.retirements, (size_t)iterations * body->slots);
    uint32_t *ends = xcalloc(iterations, sizeof *ends);
    for (uint32_t iteration = 0; iteration < iterations; iteration++) {
        VEC_EACH (step, &body->steps) {
            Passage passage = run_step(&sim, step, iteration);
            if (iteration < trial.timeline_iterations)
                VEC_PUSH(timeline, passage);
        }
        ends[iteration] = sim.retire.cycle;
    }
    double cycles = slope(ends + iterations / 2, iterations - iterations / 2);
    free(ends);
    free(sim.starts);
    VEC_FREE(&sim.cycles);
    VEC_FREE(&sim.retirements);
    return cycles;
}
