// One function's instructions, blocks and edges.
//
// The graph need not hold every path of the original. An indirect jump that is not understood
// leaves it, and in a copy such a jump lands in the old body and does not come back. So within a
// copy the graph is complete, and what dataflow proves on it holds there.
#pragma once

#include "cfi/lsda.h"
#include "program/program.h"

typedef struct {
    Insn insn;
    uint32_t row;   // in Cfg.cfi, or NONE without an unwind entry
    uint32_t site;  // in Cfg.sites, or NONE
    uint32_t block;
    uint8_t marks;
} Step;

typedef enum {
    STEP_LEADS = 1 << 0,   // begins a block
    STEP_TARGET = 1 << 1,  // something jumps or points here
    STEP_ROOT = 1 << 2,    // reached from outside the graph
    STEP_LABEL = 1 << 3,   // a jump that is not resolved may land here
    STEP_CASE = 1 << 4,    // a table leads here
    STEP_NO_RETURN = 1 << 5,
} StepMark;

typedef enum {
    BLOCK_CODE,
    BLOCK_EXIT,  // stands for `address`, which is outside the graph
    BLOCK_HUB,   // stands between the jumps through one table and its targets
} BlockKind;

typedef struct {
    uint64_t address;
    uint32_t first, count;  // its steps
    uint32_t next;          // where it goes if no branch is taken, or NONE
    uint32_t taken;         // where its conditional branch goes, or NONE
    uint32_t table;         // of a hub
    uint32_t first_successor, successor_count, first_predecessor, predecessor_count;
    RegSet live_in;
    uint8_t kind;
    bool reached, is_pad;
} Block;

typedef enum {
    TABLE_OFFSETS,    // 32-bit entries, added to `base`
    TABLE_ADDRESSES,  // of position-dependent code
    TABLE_POINTERS,   // relocated by the loader; `base` is in the register that reaches them
    TABLE_LABELS,     // not in the file: the targets of the jumps that are not resolved
} TableKind;

typedef struct {
    uint64_t address, base;
    U64Vec targets;
    U32Vec blocks;  // one for each target
    uint32_t hub;
    uint8_t kind;
    // The register that holds the target at the jump, or `base` if the jump takes its target
    // straight from memory; and another that still holds the entry. Either may be REG_NONE.
    Reg kept, kept_entry;
    bool keeps_base;
} JumpTable;

typedef enum {
    JUMP_UNSEEN,
    JUMP_TABLE,
    JUMP_POINTER,   // to a whole address from somewhere: a tail call, or a stored label
    JUMP_COMPUTED,  // to the result of arithmetic
    JUMP_OPAQUE,    // its targets need the flags, so it is left to land in the old body
} JumpKind;

typedef struct {
    uint32_t step;
    uint32_t table;  // NONE if it leaves the graph
    uint8_t kind;
    // For JUMP_TABLE:
    uint32_t load;  // the step that reads the entry
    uint64_t base;  // the constant in the load's address, apart from its displacement
    Reg index;
    uint32_t limit;  // if not 0, `index` is not proven to be below this and must be tested
} IndirectJump;

// A call site of the exception table.
typedef struct {
    uint32_t pad;  // a step, or NONE
    uint32_t action;
} Site;

// One Cfg serves for many functions in turn and keeps its memory between them.
typedef struct {
    const Program *program;
    Decoder *decoder;
    const Function *function;
    SkipReason skip;  // if set, the rest may be incomplete

    VEC(Step) steps;  // by address
    U32Vec
        step_index;  // by offset in the entry's part: 1 more than the step that starts there, or 0
    VEC(Block) blocks;  // code blocks first, by address
    uint32_t entry, code_blocks;
    U32Vec successors, predecessors;  // landing pads included, without repeats
    VEC(IndirectJump) jumps;
    VEC(JumpTable) tables;

    CfiTable cfi;
    uint32_t columns_read;  // by any row: GCC may name a register there that the code has given up
    const Cie *cie;         // NULL without an unwind entry
    bool has_lsda;
    Lsda lsda;  // the actions and types of all parts; its own sites are not used
    VEC(Site) sites;
    Reg spare[2];  // no unwind rule reads these, so inserted code may save and use them
} Cfg;

void cfg_init(Cfg *cfg, const Program *program);
void cfg_deinit(Cfg *cfg);
// Analyses a function, and returns cfg->skip.
SkipReason cfg_build(Cfg *cfg, const Function *function);
// Gives each jump a table of its own, so that its edges can be told apart. False if none shared
// one.
bool cfg_unshare_tables(Cfg *cfg);

// These return NONE if no instruction starts at the address.
uint32_t cfg_step_at(const Cfg *cfg, uint64_t address);
uint32_t cfg_block_at(const Cfg *cfg, uint64_t address);

bool cfg_owns(const Cfg *cfg, uint64_t address);
// The size in bytes of a code block.
uint32_t cfg_block_size(const Cfg *cfg, const Block *block);
// What may be read after control reaches the step, before it is written.
RegSet cfg_live_before(const Cfg *cfg, uint32_t step);
// The same for control that goes from one block to another.
RegSet cfg_live_on_edge(const Cfg *cfg, const Block *from, const Block *to);
// Whether the jump might land in the function's old body, at a place that the graph does not show.
bool cfg_jump_is_open(const Cfg *cfg, const IndirectJump *jump);
// Whether the stack holds only the return address. Without an unwind entry that is not known.
bool cfg_has_no_frame(const Cfg *cfg, const Step *step);
// Whether the block holds nothing but padding that is never run.
bool block_is_padding(const Cfg *cfg, const Block *block);

static inline const Step *cfg_last_step(const Cfg *cfg, const Block *block)
{
    return &cfg->steps.items[block->first + block->count - 1];
}

// No source code can name the targets of a switch, as it can those of a table of labels.
static inline bool table_is_switch(const JumpTable *table)
{
    return table->kind == TABLE_OFFSETS && table->base == table->address;
}

static inline unsigned table_entry_size(const JumpTable *table)
{
    return table->kind == TABLE_OFFSETS ? 4 : WORD_BYTES;
}
