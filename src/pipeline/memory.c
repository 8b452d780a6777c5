// Which loads read which stores? Running the loop on made-up numbers answers that without any
// algebra. Every unknown value is a large random number, address arithmetic is done exactly, and
// any other operation hashes its inputs. Two addresses then meet only if they must: `a[i - 1]` and
// the last iteration's `a[i]` do, while two unrelated pointers never do.
#include "base/map.h"
#include "base/random.h"
#include "pipeline/body.h"

enum {
    // A store further back than this has left the core before the load is issued.
    STORES_IN_FLIGHT = 64,
    // Addresses repeat their place in a cache line within this many iterations.
    ITERATIONS = 64,
};

typedef struct {
    uint64_t address;
    uint32_t step, iteration;
    uint8_t size;
} Store;

typedef struct {
    uint64_t values[REG_LOADED + 1];
    Map memory;
    Store recent[STORES_IN_FLIGHT];
    size_t store_count;
    uint64_t open_line;  // that stores are being written to in this cycle
    unsigned room;       // for more of them
} Machine;

// Unknown pointers are taken to be aligned to cache lines.
static uint64_t made_up(uint64_t seed)
{
    return random_next(&(Random){seed}) & -(uint64_t)CACHE_LINE_BYTES;
}

static uint64_t value_of(const Machine *machine, const Sum *sum)
{
    uint64_t value = (uint64_t)sum->constant;
    for (unsigned i = 0; i < COUNT_OF(sum->regs); i++)
        if (sum->regs[i] != REG_NONE)
            value += (uint64_t)sum->factors[i] * machine->values[sum->regs[i]];
    return value;
}

static uint64_t hash_inputs(const Machine *machine, const BodyStep *step, uint32_t iteration)
{
    const Demand *demand = &step->demand;
    // What flags and vector registers hold is not followed, so it may differ each time.
    bool varies = demand->reads & ~(PlaceSet)REGS_GENERAL || demand->scattered || demand->unknown ||
                  insn_is_call(&step->insn);
    uint64_t hash = made_up(step->insn.address) + (varies ? iteration : 0);
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        if (demand->reads & 1U << reg)
            hash = made_up(hash) + machine->values[reg];
    return made_up(made_up(hash) + (demand->load.exists ? machine->values[REG_LOADED] : 0));
}

static void execute(Machine *machine, const BodyStep *step, uint64_t address, uint32_t iteration)
{
    const Demand *demand = &step->demand;
    if (demand->load.exists) {
        const uint64_t *stored = map_find(&machine->memory, address);
        machine->values[REG_LOADED] = stored ? *stored : made_up(address);
    }
    uint64_t hash = hash_inputs(machine, step, iteration);
    uint64_t result = demand->has_result ? value_of(machine, &demand->result) : hash;
    if (demand->store.exists)
        *map_at(&machine->memory, address) = result;
    RegSet written = demand->unknown ? step->insn.form.writes : (RegSet)demand->writes;
    if (insn_is_call(&step->insn))
        written = REGS_CALLER_SAVED;
    else
        machine->values[REG_STACK] += (uint64_t)(int64_t)demand->stack_step;
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        if (written & 1U << reg)
            machine->values[reg] = demand->has_result ? result : made_up(hash + reg);
}

static uint64_t address_of(const Machine *machine, const BodyStep *step, uint32_t iteration)
{
    return step->demand.scattered ? hash_inputs(machine, step, iteration)
                                  : value_of(machine, &step->demand.address);
}

// The core guesses that a load reads the latest store of one instruction.
static bool is_renamed(const Body *body, const BodyStep *load)
{
    const BodyStep *store = &body->steps.items[load->store];
    const Demand *demand = &load->demand;
    return demand->renames_memory && store->demand.renames_memory && load->store_fits &&
           load->store_distance == (store >= load) &&
           (load->address_moves || demand->renames_in_place);
}

static void find_store(const Machine *machine, Body *body, BodyStep *load, uint64_t address,
                       uint32_t iteration)
{
    uint8_t size = load->demand.access_size;
    for (size_t back = 1; back <= MIN(machine->store_count, STORES_IN_FLIGHT); back++) {
        const Store *store = &machine->recent[(machine->store_count - back) % STORES_IN_FLIGHT];
        if (address - store->address >= store->size && store->address - address >= size)
            continue;
        load->store = store->step;
        load->store_distance = iteration - store->iteration;
        load->store_fits = range_fits(address - store->address, size, store->size);
        load->store_renamed = address == store->address && is_renamed(body, load);
        return;
    }
}

static unsigned use_count(const Stage *stage)
{
    unsigned count = 0;
    EACH_USE (use, stage)
        count++;
    return count;
}

// The last use of a load is that of the cache.
static void charge_split(const Core *core, Demand *demand, uint64_t address)
{
    if (address % CACHE_LINE_BYTES + demand->access_size > CACHE_LINE_BYTES)
        demand->load.uses[use_count(&demand->load) - 1].cycles +=
            (float)core->split_cycles / ITERATIONS;
}

static void charge_commit(Machine *machine, const Core *core, BodyStep *step, uint64_t address)
{
    uint64_t lines = (address % CACHE_LINE_BYTES + step->demand.access_size - 1) / CACHE_LINE_BYTES;
    for (uint64_t line = address / CACHE_LINE_BYTES; line <= address / CACHE_LINE_BYTES + lines;
         line++) {
        if (!machine->room || (line != machine->open_line && !core->commits_to_any_lines)) {
            machine->open_line = line;
            machine->room = core->commit_width;
            step->commit.exists = true;
            step->commit.uses[0].ports = core->commit_unit;
            step->commit.uses[0].cycles += 1.0F / ITERATIONS;
        }
        machine->room--;
    }
}

static void run_iteration(Machine *machine, Body *body, uint32_t iteration)
{
    for (uint32_t i = 0; i < body->steps.count; i++) {
        BodyStep *step = &body->steps.items[i];
        Demand *demand = &step->demand;
        uint64_t address = address_of(machine, step, iteration);
        step->address_moves = address != step->last_address;
        step->last_address = address;
        if (demand->load.exists && iteration == ITERATIONS)
            find_store(machine, body, step, address, iteration);
        if (demand->load.exists)
            charge_split(body->core, demand, address);
        if (demand->store.exists) {
            charge_commit(machine, body->core, step, address);
            machine->recent[machine->store_count++ % STORES_IN_FLIGHT] =
                (Store){address, i, iteration, demand->access_size};
        }
        execute(machine, step, address, iteration);
    }
}

void follow_memory(Body *body, const InsnList *lead_in)
{
    Machine machine = {0};
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        machine.values[reg] = made_up(reg);
    VEC_EACH (insn, lead_in) {
        BodyStep step = {.insn = *insn};
        describe_demand(body->core, insn, NULL, false, &step.demand);
        execute(&machine, &step, address_of(&machine, &step, 0), 0);
    }
    for (uint32_t iteration = 1; iteration <= ITERATIONS; iteration++)
        run_iteration(&machine, body, iteration);
    VEC_EACH (step, &body->steps) {
        Stage *load = &step->demand.load;
        if (step->store != NONE)
            load->uses[0].cycles += (float)body->core->forward_cycles;
        if (step->store != NONE && !step->store_fits) {
            load->latency =
                body->core->retry_latency - body->steps.items[step->store].demand.store.latency;
            load->uses[use_count(load)] =
                (PortUse){body->core->retry_unit, body->core->retry_latency};
        }
    }
    map_deinit(&machine.memory);
}
