// Makes a node of each stage, and finds what each waits for.
#include "pipeline/body.h"

enum {
    MAX_MOVES = 4,  // to look through; they can go round in a circle
};

typedef struct {
    uint32_t load, forward, compute, store_address, store, commit;  // nodes, or NONE
    uint32_t loaded, result;  // those that give the loaded value and the written places
    // The step that last wrote each place before this one ran, which is this or a later one if
    // that was in the iteration before; or NONE.
    uint32_t writers[PLACE_COUNT];
} Parts;

typedef struct {
    Body *body;
    Parts *parts;
} Wiring;

static uint32_t add_node(Body *body, uint32_t step, Stage stage)
{
    if (!stage.exists)
        return NONE;
    VEC_PUSH(&body->nodes, (BodyTask){.step = step, .stage = stage});
    return (uint32_t)body->nodes.count - 1;
}

// A load that is renamed still runs, to check the guess, but nothing waits for it.
static void add_nodes(Body *body, uint32_t index, Parts *parts)
{
    BodyStep *step = &body->steps.items[index];
    const Demand *demand = &step->demand;
    step->first_node = (uint32_t)body->nodes.count;
    parts->load = add_node(body, index, demand->load);
    parts->forward = add_node(body, index, (Stage){.exists = step->store_renamed});
    parts->compute = add_node(body, index, demand->compute);
    parts->store_address = add_node(body, index, demand->store_address);
    parts->store = add_node(body, index, demand->store);
    parts->commit = add_node(body, index, step->commit);
    parts->loaded = parts->forward != NONE ? parts->forward : parts->load;
    parts->result = parts->compute != NONE ? parts->compute : parts->loaded;
    step->main_node = parts->compute != NONE ? parts->compute
                      : parts->store != NONE ? parts->store
                                             : parts->load;
    step->node_count = (uint32_t)body->nodes.count - step->first_node;
}

static void find_writers(const Body *body, Parts *parts)
{
    uint32_t writers[PLACE_COUNT];
    memset(writers, 0xff, sizeof writers);
    for (size_t i = 0; i < 2 * body->steps.count; i++) {
        uint32_t index = (uint32_t)(i % body->steps.count);
        const BodyStep *step = &body->steps.items[index];
        memcpy(parts[index].writers, writers, sizeof writers);
        for (unsigned place = 0; place < PLACE_COUNT; place++) {
            // What a callee leaves in the registers that it may change does not come from here.
            bool spoiled = place >= REG_COUNT || REGS_CALLER_SAVED >> place & 1;
            if (insn_is_call(&step->insn) && spoiled)
                writers[place] = NONE;
            else if (step->demand.writes >> place & 1 && parts[index].result != NONE)
                writers[place] = index;
        }
    }
}

static void depend(Body *body, Dependency dependency)
{
    if (dependency.from == NONE)
        return;
    dependency.latency += body->nodes.items[dependency.from].stage.latency;
    VEC_PUSH(&body->inputs, dependency);
}

// A move that is done while renaming leaves the value where it was.
static uint8_t domain_of(const Wiring *wiring, uint32_t writer)
{
    for (unsigned moves = 0; writer != NONE && moves < MAX_MOVES; moves++) {
        const Demand *demand = &wiring->body->steps.items[writer].demand;
        if (demand->compute.uses[0].ports || !demand->reads)
            return demand->result_domain;
        writer = wiring->parts[writer].writers[__builtin_ctzll(demand->reads)];
    }
    return 0;
}

static unsigned travel_time(const Wiring *wiring, uint32_t writer, uint32_t reader, unsigned place)
{
    const Demand *demand = &wiring->body->steps.items[reader].demand;
    uint8_t from = domain_of(wiring, writer);
    unsigned time = wiring->body->steps.items[writer].demand.late_writes >> place & 1;
    if (place < REG_COUNT)
        return time + (demand->reads >> place & 1 ? demand->general_delay : 0);
    return time + (from && demand->input_domain && from != demand->input_domain);
}

static void depend_on_places(const Wiring *wiring, uint32_t reader, PlaceSet places,
                             Dependency like)
{
    for (; places; places &= places - 1) {
        unsigned place = (unsigned)__builtin_ctzll(places);
        uint32_t writer = wiring->parts[reader].writers[place];
        if (writer == NONE)
            continue;
        Dependency dependency = like;
        dependency.from = wiring->parts[writer].result;
        dependency.distance += writer >= reader;
        dependency.latency += travel_time(wiring, writer, reader, place);
        depend(wiring->body, dependency);
    }
}

static void depend_on_stored_value(const Wiring *wiring, uint32_t index, Dependency like)
{
    const Parts *parts = &wiring->parts[index];
    like.from = parts->result;
    depend(wiring->body, like);
    if (parts->compute == NONE)
        depend_on_places(wiring, index, wiring->body->steps.items[index].demand.reads, like);
}

static void depend_on_store(const Wiring *wiring, const BodyStep *load)
{
    const Parts *store = &wiring->parts[load->store];
    Dependency dependency = {store->store, load->store_distance, .through_memory = true};
    depend(wiring->body, dependency);
    dependency.from = store->store_address;
    depend(wiring->body, dependency);
}

static void connect_node(const Wiring *wiring, uint32_t node)
{
    uint32_t index = wiring->body->nodes.items[node].step;
    const BodyStep *step = &wiring->body->steps.items[index];
    const Parts *parts = &wiring->parts[index];
    if (node == parts->load || node == parts->store_address)
        depend_on_places(wiring, index, step->demand.address_reads, (Dependency){0});
    if (node == parts->load && step->store != NONE)
        depend_on_store(wiring, step);
    if (node == parts->forward)
        depend_on_stored_value(
            wiring, step->store,
            (Dependency){.distance = step->store_distance, .through_memory = true});
    if (node == parts->compute) {
        depend(wiring->body, (Dependency){.from = parts->loaded});
        depend_on_places(wiring, index, step->demand.reads, (Dependency){0});
    }
    if (node == parts->commit) {
        depend(wiring->body, (Dependency){.from = parts->store_address});
        depend(wiring->body, (Dependency){.from = parts->store});
    }
    if (node == parts->store)
        depend_on_stored_value(wiring, index, (Dependency){0});
}

void connect_stages(Body *body)
{
    Wiring wiring = {body, xcalloc(body->steps.count, sizeof(Parts))};
    for (uint32_t i = 0; i < body->steps.count; i++)
        add_nodes(body, i, &wiring.parts[i]);
    find_writers(body, wiring.parts);
    for (uint32_t i = 0; i < body->nodes.count; i++) {
        BodyTask *node = &body->nodes.items[i];
        node->first_input = (uint32_t)body->inputs.count;
        connect_node(&wiring, i);
        node->input_count = (uint32_t)body->inputs.count - node->first_input;
    }
    free(wiring.parts);
}
