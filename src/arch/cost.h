// What an instruction asks of a processor's pipeline, and what the processor has to give.
#pragma once

#include "arch/arch.h"
#include "base/error.h"

// A bit for each execution port, and for each other unit that an instruction keeps busy.
typedef uint32_t PortSet;
// A bit for each thing that is renamed: general registers first, as in a RegSet.
typedef uint64_t PlaceSet;

enum {
    MAX_PORTS = 25,
    MAX_PORT_USES = 7,
    MAX_QUEUES = 6,
    PLACE_COUNT = 64,
};

typedef struct {
    PortSet ports;  // any of these will do; 0 ends a list
    float cycles;
} PortUse;

// Where operations wait for their operands and for one of the ports.
typedef struct {
    PortSet ports;
    uint16_t size;
} Queue;

typedef struct CoreDetails CoreDetails;

typedef struct {
    const char *name;               // as for --cpu
    const char *const *port_names;  // by bit; NULL where there is none
    PortSet units;                  // those bits that are not ports, such as a divider
    PortSet pooled;                 // ports that share a scheduler, which takes whichever is free
    uint8_t fetch_width;            // operations a cycle, from the cache of decoded ones
    uint8_t issue_width, retire_width;
    uint16_t window;  // operations between issue and retirement
    Queue queues[MAX_QUEUES];
    uint8_t fetch_line;                  // a fetch stays within this many aligned bytes
    bool fetches_twice;                  // in a cycle, each time up to half of the width
    uint8_t branch_boundary;             // see Cpu
    uint8_t decode_bytes, decode_width;  // in a cycle, for code that is not cached as decoded
    uint16_t decoded_capacity;           // operations in that cache
    uint16_t loop_buffer;                // a loop of up to this many operations needs no fetching
    uint8_t split_cycles;                // more, for a load across two cache lines
    uint8_t forward_cycles;              // more, for a load that reads a store in flight
    // Stores reach the cache in order, so many in a cycle if they are to one line.
    uint8_t commit_width;
    bool commits_to_any_lines;
    PortSet commit_unit;
    // A load that needs more than one store holds is retried, and one at a time.
    uint8_t retry_latency;
    PortSet retry_unit;
    const CoreDetails *details;
} Core;

// `name` may be NULL, or "native", for this machine's.
Error *find_core(const char *name, const Core **core);
// NULL past the last.
const Core *core_at(size_t index);

// One of the up to four parts of an instruction, each of which waits only for its own inputs.
typedef struct {
    bool exists;
    uint8_t latency;
    PortUse uses[MAX_PORT_USES];
} Stage;

// constant + factors[0] * regs[0] + factors[1] * regs[1], where REG_NONE counts as 0.
typedef struct {
    int64_t constant, factors[2];
    Reg regs[2];
} Sum;

enum {
    REG_LOADED = REG_COUNT,  // in a Sum, the value that the instruction loads
};

typedef struct {
    const char *unknown;  // why there is no model of it, in which case the rest is empty
    uint8_t slots;        // of the issue width
    uint8_t fetch_slots;
    bool fused;  // with the branch that follows, which stands for both in slots and ports

    // A compute stage with no port use is done while renaming. A store stage's latency is what it
    // adds to that of a load that reads it.
    Stage load, compute, store_address, store;
    PlaceSet address_reads, reads, writes;
    PlaceSet late_writes;  // are ready a cycle after the others
    bool is_vector;
    uint8_t general_delay;  // for general registers to reach the compute stage
    // A value takes a cycle more to reach another domain than its own; 0 is near all.
    uint8_t input_domain, result_domain;

    // For finding which loads read which stores.
    Sum address;
    uint8_t access_size;
    bool scattered;         // `address` is not the whole of it
    bool renames_memory;    // a store and a load that both do can pass a value with no delay
    bool renames_in_place;  // as a load, also where the address is always the same
    bool has_result;
    Sum result;  // what it stores, or else writes to its one general register
    int8_t stack_step;
} Demand;

// `next` follows `insn` in memory and in time, or is NULL. `taken` says that `insn` jumps.
void describe_demand(const Core *core, const Insn *insn, const Insn *next, bool taken,
                     Demand *demand);
