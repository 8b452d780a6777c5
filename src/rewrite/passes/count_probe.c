#include "rewrite/passes/count_probe.h"

#include "runtime/abi.h"

enum {
    SHARD_BITS = (SHARDS - 1) * COUNT_PAGE,
    MAX_FIXED_END = 1 << 30,  // leaves room for the counters below 2 GiB
};

// The registers that a probe works in, and those of them that it must put back.
typedef struct {
    Reg regs[2];
    RegSet saved;
} Scratch;

static bool imports(const Program *program, const char *name)
{
    VEC_EACH (symbol, &program->dynamic_symbols)
        if (!symbol_is_defined(symbol) && strcmp(symbol->name, name) == 0)
            return true;
    return false;
}

// Telling processes apart makes each probe longer, so it is for files that have no other workers.
Sharding choose_sharding(const Program *program, bool is_exact)
{
    const ElfFile *elf = &program->elf;
    return (Sharding){is_exact,
                      !elf_is_position_independent(elf) && elf_end_address(elf) < MAX_FIXED_END,
                      !is_exact && imports(program, "fork") && !imports(program, "pthread_create")};
}

// One that neither the program nor an unwinder will read, or REG_NONE.
static Reg find_dead_register(const Cfg *cfg, Place place, RegSet live)
{
    const CfiRow *row = place.row == NONE ? NULL : &cfg->cfi.rows.items[place.row];
    uint32_t columns_read = row ? cfg->columns_read : 0;
    for (Reg reg = 0; reg < (Reg)REG_COUNT; reg++) {
        unsigned column = arch_dwarf_column(reg);
        if (reg == REG_STACK || live & reg_bit(reg) || columns_read >> column & 1)
            continue;
        if (REGS_CALLER_SAVED & reg_bit(reg) || (row && row->saved[column].kind == RULE_AT_OFFSET))
            return reg;
    }
    return REG_NONE;
}

static Scratch take_scratch(Probe *probe, RegSet live, size_t count)
{
    const Cfg *cfg = probe->copy->cfg;
    Scratch scratch = {{REG_NONE, REG_NONE}, live & REGS_FLAGS};
    for (size_t i = 0; i < count; i++) {
        Reg reg = find_dead_register(cfg, probe->place, live | reg_bit(scratch.regs[0]));
        if (reg == REG_NONE) {
            reg = cfg->spare[cfg->spare[0] == scratch.regs[0]];
            scratch.saved |= reg_bit(reg);
        }
        scratch.regs[i] = reg;
    }
    if (scratch.saved)
        probe_add(probe, code_grow_stack(RED_ZONE_BYTES));
    for (size_t i = 0; i < count; i++)
        if (scratch.saved & reg_bit(scratch.regs[i]))
            probe_add(probe, code_push(scratch.regs[i]));
    if (scratch.saved & REGS_FLAGS)
        probe_add(probe, code_push_flags());
    return scratch;
}

static void release_scratch(Probe *probe, Scratch scratch)
{
    if (scratch.saved & REGS_FLAGS)
        probe_add(probe, code_pop_flags());
    for (size_t i = COUNT_OF(scratch.regs); i-- > 0;)
        if (scratch.saved & reg_bit(scratch.regs[i]))
            probe_add(probe, code_pop(scratch.regs[i]));
    if (scratch.saved)
        probe_add(probe, code_grow_stack(-RED_ZONE_BYTES));
}

// stack + ((word - stack) & ~bits) is word - ((word - stack) & bits). So this form aims at the last
// shard, and needs no second register for the address.
static void count_from_stack(Probe *probe, Reg reg, RefKind kind, uint32_t index)
{
    probe_add_ref(probe, code_load_address(reg), kind, index + REF_IN_LAST_SHARD);
    probe_add(probe, code_subtract(reg, REG_STACK));
    probe_add(probe, code_keep_bits(reg, ~SHARD_BITS));
    probe_add(probe, code_step_word(REG_STACK, reg, kind == REF_COUNTDOWN));
}

static void find_shard(Probe *probe, Sharding sharding, Reg reg)
{
    if (sharding.by_process) {
        probe_add_ref(probe, code_load_word(reg), REF_STATE, PROCESS_SHARD_OFFSET);
        probe_add(probe, code_add(reg, REG_STACK));
    } else {
        probe_add(probe, code_move(reg, REG_STACK));
    }
    probe_add(probe, code_keep_bits(reg, SHARD_BITS));
}

void probe_count(Probe *probe, Sharding sharding, RegSet live, RefKind kind, uint32_t index)
{
    bool is_down = kind == REF_COUNTDOWN;
    bool needs_base = sharding.by_process && !sharding.is_fixed;
    Scratch scratch = take_scratch(probe, live, sharding.is_exact ? 0 : 1 + needs_base);
    Reg shard = scratch.regs[0];
    Reg base = scratch.regs[1];
    if (sharding.is_exact) {
        probe_add_ref(probe, is_down ? code_decrement() : code_increment_atomically(), kind, index);
    } else if (sharding.by_process || sharding.is_fixed) {
        find_shard(probe, sharding, shard);
        if (needs_base)
            probe_add_ref(probe, code_load_address(base), kind, index);
        probe_add_ref(probe, code_step_word(base, shard, is_down), kind, index);
    } else {
        count_from_stack(probe, shard, kind, index);
    }
    release_scratch(probe, scratch);
}
