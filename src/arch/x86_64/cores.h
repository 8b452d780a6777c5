// What the cost tables do not say about a core: its memory pipeline and its tricks.
#pragma once

#include "arch/cost.h"

// Intel's ports, by their usual numbers.
enum {
    P0 = 1 << 0,
    P1 = 1 << 1,
    P2 = 1 << 2,
    P3 = 1 << 3,
    P4 = 1 << 4,
    P5 = 1 << 5,
    P6 = 1 << 6,
    P7 = 1 << 7,
    P8 = 1 << 8,
    P9 = 1 << 9,
    P10 = 1 << 10,
    P11 = 1 << 11,
};

// AMD's.
enum {
    ALU0 = 1 << 0,
    ALU1 = 1 << 1,
    ALU2 = 1 << 2,
    ALU3 = 1 << 3,
    ALU4 = 1 << 4,
    ALU5 = 1 << 5,
    AGU0 = 1 << 6,
    AGU1 = 1 << 7,
    AGU2 = 1 << 8,
    AGU3 = 1 << 9,
    FP0 = 1 << 10,
    FP1 = 1 << 11,
    FP2 = 1 << 12,
    FP3 = 1 << 13,
    FP4 = 1 << 14,
    FP5 = 1 << 15,
    LD0 = 1 << 16,
    LD1 = 1 << 17,
    LD2 = 1 << 18,
    LD3 = 1 << 19,
    I2F = 1 << 20,
    IDIV = 1 << 21,
    BRU1 = ALU4,  // before Zen 5, the fifth port only branches
    FP45 = FP4 | FP5,
};

// Both have these.
enum {
    DIV = 1 << 22,
    COMMIT = 1 << 23,
    RETRY = 1 << 24,
};

typedef enum {
    HAS_EVEX = 1 << 0,
    DROPS_INTEGER_MOVES = 1 << 1,  // while renaming; all drop those between vector registers
    FOLDS_SMALL_ADDITIONS = 1 << 2,
    RENAMES_MEMORY = 1 << 3,
    POPCNT_READS_RESULT = 1 << 4,
    IS_ZEN = 1 << 5,
    FUSES_MEMORY_TESTS = 1 << 6,   // on Zen; Intel's rules do not depend on it
    RENAMES_MORE_MEMORY = 1 << 7,  // also for any load that computes, and for small updates
    ADDS_BACK_TO_BACK = 1 << 8,    // a sum reaches the adder a cycle before any other unit
} Trait;

// By what is moved.
typedef enum {
    DATA_INTEGER,
    DATA_XMM,
    DATA_YMM,
    DATA_ZMM,
    DATA_KINDS,
} DataKind;

typedef struct {
    uint8_t latency;
    PortSet ports;
    uint8_t cycles;
} Access;

typedef struct {
    Access loads[DATA_KINDS], stores[DATA_KINDS];
    PortSet load_address_ports;  // 0 if the load's own port works out its address
    PortSet store_address_ports;
    PortSet plain_store_address_ports;  // further ones, for an address without an index
    PortSet vector_store_ports;         // one of which a vector store takes from the loads, or 0
} Accesses;

struct CoreDetails {
    unsigned traits;
    PortSet taken_branch_ports;
    const Accesses *accesses;
};

typedef struct {
    uint8_t slots, latency;
    PortUse uses[MAX_PORT_USES];
} FormCost;

// What the instruction costs apart from its loads and stores, or NULL if that is not known.
const FormCost *find_cost(const Core *core, const char *mnemonic, const char *shape);
