// The steps that build a Cfg.
#pragma once

#include "program/cfg.h"

void cfg_reset(Cfg *cfg, const Function *function);
void clear_tables(Cfg *cfg);

// Sets cfg->skip if it is not set. Returns false, for `return leave_alone(...)`.
bool leave_alone(Cfg *cfg, SkipReason reason);

// These return false if the function is to be left alone.
bool decode_function(Cfg *cfg);
bool attach_unwind_rows(Cfg *cfg);
bool attach_call_sites(Cfg *cfg);
bool mark_references(Cfg *cfg);
bool check_data_references(Cfg *cfg);

// In an output of hone: the step that an inlined call returns to, if this one names it; or NONE.
uint32_t inlined_return_named(const Cfg *cfg, const Step *step);
// A block begins after the step, and another where any filler there ends.
void end_block(Cfg *cfg, Step *step, bool falls_through);
// Cuts the steps into blocks at their marks, joins them, and finds which are reached.
void build_graph(Cfg *cfg);
void compute_liveness(Cfg *cfg);

// These return whether they changed anything, so that the graph must be built again.
bool resolve_jumps(Cfg *cfg);
bool connect_labels(Cfg *cfg);
bool drop_tables_with_live_flags(Cfg *cfg);

// Whether the address of the step is what a call that may return pushes.
bool is_return_address(const Cfg *cfg, uint32_t step);
// Whether the word that refers to this function has a neighbour that does too.
bool is_in_label_table(const Cfg *cfg, const Reference *reference);

// The address that each register is known to hold, or 0.
typedef struct {
    uint64_t value[REG_COUNT];
} Constants;

// The state at the start of each block. The caller frees it.
Constants *propagate_constants(const Cfg *cfg);
uint64_t constant_before(const Cfg *cfg, const Constants *at_blocks, uint32_t step, Reg reg);

typedef struct {
    uint64_t limit;  // the register is below this; 0 if nothing is known
    bool is_tested;  // by a comparison, so the table is probably that long
} Bound;

Bound bound_before(const Cfg *cfg, uint32_t step, Reg reg);
