// Widths and sizes are the commonly published ones. Zen 3's latencies and rules were measured
// with bench/loops/probes.txt; its queues and the ports of its stores are those that fit
// bench/loops/tuning.c best. Zen 4 is taken to follow the same rules.
#include "arch/x86_64/cores.h"

#include "arch/cpu.h"
#include "base/buffer.h"

#define COMMON_NAMES [19] = "div", "commit", "retry"
#define INTEL_NAMES "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7"

static const char *const skylake_ports[MAX_PORTS] = {INTEL_NAMES, COMMON_NAMES};
static const char *const icelake_ports[MAX_PORTS] = {INTEL_NAMES, "p8", "p9", COMMON_NAMES};
static const char *const golden_cove_ports[MAX_PORTS] = {
    INTEL_NAMES, "p8", "p9", "p10", "p11", COMMON_NAMES,
};
static const char *const zen_ports[MAX_PORTS] = {
    "alu0", "alu1", "alu2", "alu3", "br",  "agu0", "agu1", "agu2", "fp0",  "fp1",
    "fp2",  "fp3",  "fp4",  "fp5",  "ld0", "ld1",  "ld2",  "i2f",  "idiv", COMMON_NAMES,
};

enum {
    AGUS = AGU0 | AGU1 | AGU2,
    COMMON_UNITS = DIV | COMMIT | RETRY,
};

static const Accesses skylake_accesses = {
    .loads = {{5, P2 | P3, 1}, {6, P2 | P3, 1}, {7, P2 | P3, 1}, {8, P2 | P3, 1}},
    .stores = {{0, P4, 1}, {0, P4, 1}, {0, P4, 1}, {2, P4, 1}},
    .store_address_ports = P2 | P3,
    .plain_store_address_ports = P7,
};
static const Accesses icelake_accesses = {
    .loads = {{5, P2 | P3, 1}, {6, P2 | P3, 1}, {7, P2 | P3, 1}, {8, P2 | P3, 1}},
    .stores = {{0, P4 | P9, 1}, {0, P4 | P9, 1}, {0, P4 | P9, 1}, {2, P4 | P9, 2}},
    .store_address_ports = P7 | P8,
};
static const Accesses golden_cove_accesses = {
    .loads = {{5, P2 | P3 | P10, 1}, {7, P2 | P3 | P10, 1}, {8, P2 | P3 | P10, 1}, {8, P2 | P3, 1}},
    .stores = {{0, P4 | P9, 1}, {0, P4 | P9, 1}, {0, P4 | P9, 1}, {2, P4 | P9, 2}},
    .store_address_ports = P7 | P8,
};
static const Accesses zen_accesses = {
    .loads = {{4, LD0 | LD1 | LD2, 1}, {7, LD0 | LD1, 1}, {7, LD0 | LD1, 1}, {7, LD0 | LD1, 2}},
    .stores = {{3, ALU3 | BRU1, 1}, {2, FP5, 1}, {3, FP5, 1}, {3, FP5, 2}},
    .load_address_ports = AGUS,
    .store_address_ports = AGUS,
    .vector_store_ports = LD0 | LD1,
};

// What the cores of a family share.
#define ALL .fetch_line = 64, .commit_unit = COMMIT, .retry_unit = RETRY
#define SKYLAKE \
    ALL, .port_names = skylake_ports, .units = COMMON_UNITS, .fetch_width = 6, .issue_width = 4, \
         .retire_width = 4, .window = 224, \
         .queues = {{P0 | P1 | P2 | P3 | P4 | P5 | P6 | P7, 97}}, .branch_boundary = 32, \
         .decode_bytes = 16, .decode_width = 4, .decoded_capacity = 1536, .split_cycles = 1, \
         .commit_width = 1, .retry_latency = 15
#define GOLDEN_COVE \
    ALL, .port_names = golden_cove_ports, .units = COMMON_UNITS, .fetch_width = 8, \
         .issue_width = 6, .retire_width = 8, .window = 512, \
         .queues = {{P0 | P1 | P5 | P6 | P11, 97}, {P2 | P3 | P10, 70}, {P7 | P8, 38}}, \
         .decode_bytes = 32, .decode_width = 6, .decoded_capacity = 4096, .loop_buffer = 144, \
         .split_cycles = 1, .commit_width = 2, .retry_latency = 19
#define ZEN \
    ALL, .port_names = zen_ports, .units = COMMON_UNITS | LD0 | LD1 | LD2 | I2F | IDIV, \
         .issue_width = 6, .retire_width = 8, \
         .queues = {{ALU0 | ALU1 | ALU2 | ALU3 | BRU1 | AGUS, 64}, \
                    {FP0 | FP1 | FP2 | FP3 | FP45, 64}}, \
         .decode_bytes = 16, .decode_width = 4, .split_cycles = 2, .forward_cycles = 1, \
         .commit_width = 2, .retry_latency = 19

enum {
    SKYLAKE_TRAITS = DROPS_INTEGER_MOVES | POPCNT_READS_RESULT,
    GOLDEN_COVE_TRAITS = DROPS_INTEGER_MOVES | FOLDS_SMALL_ADDITIONS | RENAMES_MEMORY,
    ZEN_TRAITS = IS_ZEN | DROPS_INTEGER_MOVES | RENAMES_MEMORY,
};

static const CoreDetails skylake = {SKYLAKE_TRAITS, P6, &skylake_accesses};
static const CoreDetails cascadelake = {SKYLAKE_TRAITS | HAS_EVEX, P6, &skylake_accesses};
static const CoreDetails icelake = {HAS_EVEX, P6, &icelake_accesses};
static const CoreDetails alderlake = {GOLDEN_COVE_TRAITS, P0 | P6, &golden_cove_accesses};
static const CoreDetails sapphirerapids = {GOLDEN_COVE_TRAITS | HAS_EVEX, P0 | P6,
                                           &golden_cove_accesses};
static const CoreDetails zen3 = {ZEN_TRAITS, ALU0 | BRU1, &zen_accesses};
static const CoreDetails zen4 = {ZEN_TRAITS | HAS_EVEX, ALU0 | BRU1, &zen_accesses};

static const Core cores[] = {
    {"skylake", SKYLAKE, .details = &skylake},
    {"cascadelake", SKYLAKE, .details = &cascadelake},
    {"icelake", ALL, .port_names = icelake_ports, .units = COMMON_UNITS, .fetch_width = 6,
     .issue_width = 5, .retire_width = 8, .window = 352,
     .queues = {{P0 | P1 | P5 | P6, 80}, {P2 | P3 | P7 | P8, 46}, {P4 | P9, 34}},
     .decode_bytes = 16, .decode_width = 4, .decoded_capacity = 2304, .loop_buffer = 70,
     .split_cycles = 1, .commit_width = 2, .retry_latency = 19, .details = &icelake},
    {"alderlake", GOLDEN_COVE, .details = &alderlake},
    {"sapphirerapids", GOLDEN_COVE, .details = &sapphirerapids},
    {"zen3", ZEN, .fetch_width = 8, .window = 256, .decoded_capacity = 4096, .details = &zen3},
    {"zen4", ZEN, .fetch_width = 9, .window = 320, .decoded_capacity = 6912, .details = &zen4},
};

const Core *core_at(size_t index)
{
    return index < COUNT_OF(cores) ? &cores[index] : NULL;
}

Error *find_core(const char *name, const Core **core)
{
    bool native = !name || strcmp(name, "native") == 0;
    for (*core = cores; *core < cores + COUNT_OF(cores); ++*core)
        if (strcmp((*core)->name, native ? native_cpu_name() : name) == 0)
            return NULL;
    *core = NULL;
    Buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(cores); i++)
        buffer_format(&known, "%s%s", i ? ", " : "", cores[i].name);
    Error *error = error_new("there is no pipeline model of %s%s; name one of %.*s",
                             native ? "this machine's CPU" : "the CPU ", native ? "" : name,
                             (int)known.count, known.items);
    VEC_FREE(&known);
    return error;
}
