#include "os/events/sources.h"

typedef struct {
    const char *name, *other_name;
    uint32_t type;
    uint64_t config;
    const char *description;
} GenericEvent;

#define HARDWARE(config) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##config
#define SOFTWARE(config) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##config

static const GenericEvent generic_events[] = {
    {"cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "core clock cycles"},
    {"instructions", NULL, HARDWARE(INSTRUCTIONS), "instructions retired"},
    {"branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS), "branches retired"},
    {"branch-misses", NULL, HARDWARE(BRANCH_MISSES), "mispredicted branches"},
    {"cache-references", NULL, HARDWARE(CACHE_REFERENCES), "accesses to an outer cache"},
    {"cache-misses", NULL, HARDWARE(CACHE_MISSES), "misses in an outer cache"},
    {"bus-cycles", NULL, HARDWARE(BUS_CYCLES), "bus clock cycles"},
    {"ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES), "cycles at the nominal frequency"},
    {"stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
     "cycles spent waiting for instructions"},
    {"stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
     "cycles spent waiting for data or execution units"},
    {"task-clock", NULL, SOFTWARE(TASK_CLOCK), "time on a CPU, by the task's clock"},
    {"cpu-clock", NULL, SOFTWARE(CPU_CLOCK), "time on a CPU, by the CPU's timer"},
    {"page-faults", "faults", SOFTWARE(PAGE_FAULTS), "page faults"},
    {"minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN), "page faults served from memory"},
    {"major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ), "page faults that waited for a disk"},
    {"context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES), "times that a task left its CPU"},
    {"cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS), "moves to another CPU"},
    {"alignment-faults", NULL, SOFTWARE(ALIGNMENT_FAULTS), "misaligned accesses that trapped"},
    {"emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS), "instructions that the kernel emulated"},
};

// Each in the order of the kernel's numbers.
static const char *const caches[] = {"L1-dcache", "L1-icache", "LLC", "dTLB",
                                     "iTLB",      "branch",    "node"};
static const char *const accesses[][2] = {
    {"loads", "load-misses"}, {"stores", "store-misses"}, {"prefetches", "prefetch-misses"}};

enum {
    CACHE_EVENTS = COUNT_OF(caches) * COUNT_OF(accesses) * 2,
    PMU_TYPE_SHIFT =
        32,  // a generic hardware event names its kind of core in the config's top half
};

// NULL where the cache has no such access. The caller frees it.
static char *cache_event(size_t index, uint64_t *config)
{
    size_t missed = index % 2;
    size_t access = index / 2 % COUNT_OF(accesses);
    size_t cache = index / 2 / COUNT_OF(accesses);
    bool only_loaded = cache == PERF_COUNT_HW_CACHE_ITLB || cache == PERF_COUNT_HW_CACHE_BPU;
    if ((only_loaded && access != PERF_COUNT_HW_CACHE_OP_READ) ||
        (cache == PERF_COUNT_HW_CACHE_L1I && access == PERF_COUNT_HW_CACHE_OP_WRITE))
        return NULL;
    *config = cache | access << 8 | missed << 16;
    return xformat("%s-%s", caches[cache], accesses[access][missed]);
}

static bool find_cache_event(const char *name, uint64_t *config)
{
    bool found = false;
    for (size_t i = 0; i < CACHE_EVENTS && !found; i++) {
        char *each = cache_event(i, config);
        found = each && strcasecmp(each, name) == 0;
        free(each);
    }
    return found;
}

static bool find_raw_event(const char *name, uint64_t *config)
{
    if (*name != 'r')
        return false;
    const char *digits = name + (strncmp(name, "r0x", 3) == 0 ? 3 : 1);
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    *config = strtoull(digits, NULL, 16);
    return length > 0 && length <= 16 && !digits[length];
}

static void add_on_each_core(const Pmus *pmus, uint32_t type, uint64_t config, NamedEvent *event)
{
    VEC_EACH (pmu, pmus) {
        if (!pmu->is_hybrid)
            continue;
        if (type == PERF_TYPE_RAW)
            event_add_code(event, pmu, pmu->type, config);
        else
            event_add_code(event, pmu, type, config | (uint64_t)pmu->type << PMU_TYPE_SHIFT);
    }
    if (!event->codes.count)
        event_add_code(event, NULL, type, config);
}

static void add_generic(const Pmus *pmus, const GenericEvent *generic, NamedEvent *event)
{
    if (generic->type == PERF_TYPE_HARDWARE) {
        add_on_each_core(pmus, generic->type, generic->config, event);
        return;
    }
    event_add_code(event, NULL, generic->type, generic->config);
    if (generic->config == PERF_COUNT_SW_TASK_CLOCK || generic->config == PERF_COUNT_SW_CPU_CLOCK)
        event->unit = xstrdup("ns");
}

void find_generic_event(const Pmus *pmus, const char *name, NamedEvent *event)
{
    for (size_t i = 0; i < COUNT_OF(generic_events); i++) {
        const GenericEvent *generic = &generic_events[i];
        if (strcasecmp(name, generic->name) == 0 ||
            (generic->other_name && strcasecmp(name, generic->other_name) == 0)) {
            add_generic(pmus, generic, event);
            return;
        }
    }
    uint64_t config = 0;
    if (find_cache_event(name, &config))
        add_on_each_core(pmus, PERF_TYPE_HW_CACHE, config, event);
    else if (find_raw_event(name, &config))
        add_on_each_core(pmus, PERF_TYPE_RAW, config, event);
}

char *generic_event_name(uint32_t type, uint64_t config)
{
    config &= UINT32_MAX;
    for (size_t i = 0; i < COUNT_OF(generic_events); i++)
        if (generic_events[i].type == type && generic_events[i].config == config)
            return xstrdup(generic_events[i].name);
    for (size_t i = 0; type == PERF_TYPE_HW_CACHE && i < CACHE_EVENTS; i++) {
        uint64_t each = 0;
        char *name = cache_event(i, &each);
        if (name && each == config)
            return name;
        free(name);
    }
    return NULL;
}

void list_generic_events(EventCatalog *catalog)
{
    for (size_t i = 0; i < COUNT_OF(generic_events); i++) {
        const GenericEvent *generic = &generic_events[i];
        event_catalog_add(catalog, xstrdup(generic->name),
                          generic->type == PERF_TYPE_HARDWARE ? "hardware" : "software",
                          generic->description);
    }
    for (size_t i = 0; i < CACHE_EVENTS; i++) {
        uint64_t config = 0;
        char *name = cache_event(i, &config);
        if (name)
            event_catalog_add(catalog, name, "cache", NULL);
    }
}
