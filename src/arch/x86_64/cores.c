// Widths and sizes are those that the makers publish. Zen 3's latencies and rules were measured
// with bench/loops/probes.txt, and its queues are as large as fits bench/loops/tuning.c best. Zen 4
// is taken to follow the same rules.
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

#define COMMON_UNITS(others) \
    .units = DIV | COMMIT | RETRY | (others), .commit_unit = COMMIT, .retry_unit = RETRY
#define STAGE(latency, ...) \
    { \
        true, latency, \
        { \
            __VA_ARGS__ \
        } \
    }

#define SKYLAKE(title, more_traits) \
    { \
        .name = (title), .port_names = skylake_ports, COMMON_UNITS(0), .fetch_width = 6, \
        .issue_width = 4, .retire_width = 4, .window = 224, .queues = {{0xff, 97}}, \
        .fetch_line = 64, .branch_boundary = 32, .decode_bytes = 16, .decode_width = 4, \
        .decoded_capacity = 1536, .split_cycles = 1, .commit_width = 1, .retry_latency = 15, \
        .details = &(const CoreDetails){.traits = DROPS_INTEGER_MOVES | POPCNT_READS_RESULT | \
                                                  (more_traits), \
                                        .loads = {STAGE(5, {P2 | P3, 1}), STAGE(6, {P2 | P3, 1}), \
                                                  STAGE(7, {P2 | P3, 1}), STAGE(8, {P2 | P3, 1})}, \
                                        .stores = {STAGE(0, {P4, 1}), STAGE(0, {P4, 1}), \
                                                   STAGE(0, {P4, 1}), STAGE(2, {P4, 1})}, \
                                        .store_address_ports = P2 | P3, \
                                        .plain_store_address_ports = P7, \
                                        .taken_branch_ports = P6}, \
    }

#define COVE_STORES \
    { \
        STAGE(0, {P4 | P9, 1}), STAGE(0, {P4 | P9, 1}), STAGE(0, {P4 | P9, 1}), \
            STAGE(2, {P4 | P9, 2}) \
    }

#define GOLDEN_COVE(title, more_traits) \
    { \
        .name = (title), .port_names = golden_cove_ports, COMMON_UNITS(0), .fetch_width = 8, \
        .issue_width = 6, .retire_width = 8, .window = 512, \
        .queues = {{P0 | P1 | P5 | P6 | P11, 97}, {P2 | P3 | P10, 70}, {P7 | P8, 38}}, \
        .fetch_line = 64, .decode_bytes = 32, .decode_width = 6, .decoded_capacity = 4096, \
        .loop_buffer = 144, .split_cycles = 1, .commit_width = 2, .retry_latency = 19, \
        .details = &(const CoreDetails){ \
            .traits = \
                DROPS_INTEGER_MOVES | FOLDS_SMALL_ADDITIONS | RENAMES_MEMORY | (more_traits), \
            .loads = {STAGE(5, {P2 | P3 | P10, 1}), STAGE(7, {P2 | P3 | P10, 1}), \
                      STAGE(8, {P2 | P3 | P10, 1}), STAGE(8, {P2 | P3, 1})}, \
            .stores = COVE_STORES, \
            .store_address_ports = P7 | P8, \
            .taken_branch_ports = P0 | P6}, \
    }

enum {
    AGUS = AGU0 | AGU1 | AGU2,
};

#define ZEN_VECTOR_LOAD(halves) STAGE(7, {AGUS, 1}, {LD0 | LD1, halves})
#define ZEN_VECTOR_STORE(latency, halves) STAGE(latency, {FP5, halves})

#define ZEN(title, more_traits, fetch, window_size, capacity) \
    { \
        .name = (title), .port_names = zen_ports, COMMON_UNITS(LD0 | LD1 | LD2 | I2F | IDIV), \
        .fetch_width = (fetch), .issue_width = 6, .retire_width = 8, .window = (window_size), \
        .queues = {{ALU0 | ALU1 | ALU2 | ALU3 | BRU1 | AGUS, 64}, \
                   {FP0 | FP1 | FP2 | FP3 | FP45, 64}}, \
        .fetch_line = 64, .decode_bytes = 16, .decode_width = 4, .decoded_capacity = (capacity), \
        .split_cycles = 2, .forward_cycles = 1, .commit_width = 2, .retry_latency = 19, \
        .details = &(const CoreDetails){ \
            .traits = IS_ZEN | DROPS_INTEGER_MOVES | RENAMES_MEMORY | (more_traits), \
            .loads = {STAGE(4, {AGUS, 1}, {LD0 | LD1 | LD2, 1}), ZEN_VECTOR_LOAD(1), \
                      ZEN_VECTOR_LOAD(1), ZEN_VECTOR_LOAD(2)}, \
            .stores = {STAGE(3, {ALU3 | BRU1, 1}), ZEN_VECTOR_STORE(2, 1), ZEN_VECTOR_STORE(3, 1), \
                       ZEN_VECTOR_STORE(3, 2)}, \
            .store_address_ports = AGUS, \
            .taken_branch_ports = ALU0 | BRU1}, \
    }

static const Core cores[] = {
    SKYLAKE("skylake", 0),
    SKYLAKE("cascadelake", HAS_EVEX),
    {
        .name = "icelake",
        .port_names = icelake_ports,
        COMMON_UNITS(0),
        .fetch_width = 6,
        .issue_width = 5,
        .retire_width = 8,
        .window = 352,
        .queues = {{P0 | P1 | P5 | P6, 80}, {P2 | P3 | P7 | P8, 46}, {P4 | P9, 34}},
        .fetch_line = 64,
        .decode_bytes = 16,
        .decode_width = 4,
        .decoded_capacity = 2304,
        .loop_buffer = 70,
        .split_cycles = 1,
        .commit_width = 2,
        .retry_latency = 19,
        .details =
            &(const CoreDetails){
                .traits = HAS_EVEX,
                .loads = {STAGE(5, {P2 | P3, 1}), STAGE(6, {P2 | P3, 1}), STAGE(7, {P2 | P3, 1}),
                          STAGE(8, {P2 | P3, 1})},
                .stores = COVE_STORES,
                .store_address_ports = P7 | P8,
                .taken_branch_ports = P6,
            },
    },
    GOLDEN_COVE("alderlake", 0),
    GOLDEN_COVE("sapphirerapids", HAS_EVEX),
    ZEN("zen3", 0, 8, 256, 4096),
    ZEN("zen4", HAS_EVEX, 9, 320, 6912),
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
