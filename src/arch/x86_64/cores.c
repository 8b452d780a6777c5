// Widths and sizes are the commonly published ones. The latencies and rules of Zen 3 and Zen 5 were
// measured with bench/loops/probes.txt; their queues and the ports of their stores are those that
// fit bench/loops/tuning.c best. Zen 4 is taken to follow Zen 3's rules.
#include "arch/x86_64/cores.h"

#include "arch/cpu.h"
#include "base/buffer.h"

#define COMMON_NAMES [22] = "div", "commit", "retry"
#define INTEL_NAMES "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7"
#define ZEN_NAMES \
    "alu0", "alu1", "alu2", "alu3", [6] = "agu0", "agu1", "agu2", [10] = "fp0", "fp1", "fp2", \
                                    "fp3", "fp4", "fp5", "ld0", "ld1", "ld2", [20] = "i2f", "idiv"

static const char *const skylake_ports[MAX_PORTS] = {INTEL_NAMES, COMMON_NAMES};
static const char *const icelake_ports[MAX_PORTS] = {INTEL_NAMES, "p8", "p9", COMMON_NAMES};
static const char *const golden_cove_ports[MAX_PORTS] = {
    INTEL_NAMES, "p8", "p9", "p10", "p11", COMMON_NAMES,
};
static const char *const zen_ports[MAX_PORTS] = {
    ZEN_NAMES,
    [4] = "br",
    COMMON_NAMES,
};
static const char *const zen5_ports[MAX_PORTS] = {
    ZEN_NAMES, [4] = "alu4", "alu5", [9] = "agu3", [19] = "ld3", COMMON_NAMES,
};

enum {
    AGUS = AGU0 | AGU1 | AGU2,
    ZEN5_AGUS = AGUS | AGU3,
    ZEN5_ALUS = ALU0 | ALU1 | ALU2 | ALU3 | ALU4 | ALU5,
    ZEN_UNITS = LD0 | LD1 | LD2 | I2F | IDIV,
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
static const Accesses zen5_accesses = {
    .loads = {{4, LD0 | LD1 | LD2 | LD3, 1},
              {7, LD0 | LD1, 1},
              {7, LD0 | LD1, 1},
              {7, LD0 | LD1, 1}},
    .stores = {{3, ZEN5_ALUS, 1}, {2, FP45, 1}, {3, FP45, 1}, {3, FP45, 2}},
    .load_address_ports = ZEN5_AGUS,
    .store_address_ports = ZEN5_AGUS,
    .vector_store_ports = LD0 | LD1 | LD2,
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
    ALL, .port_names = zen_ports, .units = COMMON_UNITS | ZEN_UNITS, .issue_width = 6, \
         .retire_width = 8, \
         .queues = {{ALU0 | ALU1 | ALU2 | ALU3 | BRU1 | AGUS, 64}, \
                    {FP0 | FP1 | FP2 | FP3 | FP45, 64}}, \
         .decode_bytes = 16, .decode_width = 4, .split_cycles = 2, .forward_cycles = 1, \
         .commit_width = 2, .retry_latency = 19

enum {
    SKYLAKE_TRAITS = DROPS_INTEGER_MOVES | POPCNT_READS_RESULT,
    GOLDEN_COVE_TRAITS = DROPS_INTEGER_MOVES | FOLDS_SMALL_ADDITIONS | RENAMES_MEMORY,
    ZEN_TRAITS = IS_ZEN | DROPS_INTEGER_MOVES | RENAMES_MEMORY,
    ZEN5_TRAITS =
        ZEN_TRAITS | HAS_EVEX | FUSES_MEMORY_TESTS | RENAMES_MORE_MEMORY | ADDS_BACK_TO_BACK,
};

static const CoreDetails skylake = {SKYLAKE_TRAITS, P6, &skylake_accesses};
static const CoreDetails cascadelake = {SKYLAKE_TRAITS | HAS_EVEX, P6, &skylake_accesses};
static const CoreDetails icelake = {HAS_EVEX, P6, &icelake_accesses};
static const CoreDetails alderlake = {GOLDEN_COVE_TRAITS, P0 | P6, &golden_cove_accesses};
static const CoreDetails sapphirerapids = {GOLDEN_COVE_TRAITS | HAS_EVEX, P0 | P6,
                                           &golden_cove_accesses};
static const CoreDetails zen3 = {ZEN_TRAITS, ALU0 | BRU1, &zen_accesses};
static const CoreDetails zen4 = {ZEN_TRAITS | HAS_EVEX, ALU0 | BRU1, &zen_accesses};
static const CoreDetails zen5 = {ZEN5_TRAITS, ALU3 | ALU4 | ALU5, &zen5_accesses};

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
    {"zen5", ALL, .port_names = zen5_ports, .units = COMMON_UNITS | ZEN_UNITS | LD3,
     .pooled = ZEN5_ALUS | ZEN5_AGUS, .fetches_twice = true, .fetch_width = 12, .issue_width = 8,
     .retire_width = 8, .window = 448,
     .queues = {{ZEN5_ALUS, 34}, {ZEN5_AGUS, 56}, {FP0 | FP1 | FP2 | FP3 | FP45, 80}},
     .decode_bytes = 32, .decode_width = 4, .decoded_capacity = 6144, .split_cycles = 1,
     .commit_width = 2, .commits_to_any_lines = true, .retry_latency = 14, .details = &zen5},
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
