#include "rewrite/passes/count_probe.h"

#include "runtime/abi.h"

enum {
    MAX_FIXED_END = 1 << 30,  // leaves room for the counters below 2 GiB
};

static bool imports(const Program *program, const char *name)
{
    VEC_EACH (symbol, &program->dynamic_symbols)
        if (!symbol_is_defined(symbol) && strcmp(symbol->name, name) == 0)
            return true;
    return false;
}

Sharding choose_sharding(const Program *program, bool is_exact)
{
    const ElfFile *elf = &program->elf;
    bool forks = !is_exact && imports(program, "fork");
    bool is_low = !elf_is_position_independent(elf) && elf_end_address(elf) < MAX_FIXED_END;
    return (Sharding){is_exact, is_low && !forks, forks};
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

static void save(Probe *probe, Reg reg, RegSet saved)
{
    if (saved)
        probe_add(probe, code_grow_stack(RED_ZONE_BYTES));
    if (saved & REGS_GENERAL)
        probe_add(probe, code_push(reg));
    if (saved & REGS_FLAGS)
        probe_add(probe, code_push_flags());
}

static void restore(Probe *probe, Reg reg, RegSet saved)
{
    if (saved & REGS_FLAGS)
        probe_add(probe, code_pop_flags());
    if (saved & REGS_GENERAL)
        probe_add(probe, code_pop(reg));
    if (saved)
        probe_add(probe, code_grow_stack(-RED_ZONE_BYTES));
}

// See abi.h.
static void count_in_shard(Probe *probe, Sharding sharding, Reg reg, RefKind kind, uint32_t index)
{
    probe_add(probe, code_hash_stack(reg, SHARD_FACTOR, SHARD_SHIFT, SHARD_SPAN - COUNT_PAGE));
    if (!sharding.is_fixed)
        probe_add_ref(probe, code_toggle_by_word(reg), REF_STATE, HOME_SHARD_OFFSET);
    probe_add_ref(probe, code_step_word(reg, kind == REF_COUNTDOWN), kind,
                  index + (sharding.is_fixed ? 0 : REF_FROM_COUNTS));
}

void probe_count(Probe *probe, Sharding sharding, RegSet live, RefKind kind, uint32_t index)
{
    const Cfg *cfg = probe->copy->cfg;
    RegSet saved = live & REGS_FLAGS;
    Reg reg = sharding.is_exact ? REG_NONE : find_dead_register(cfg, probe->place, live);
    if (reg == REG_NONE && !sharding.is_exact) {
        reg = cfg->spare[0];
        saved |= reg_bit(reg);
    }
    save(probe, reg, saved);
    if (sharding.is_exact)
        probe_add_ref(probe, kind == REF_COUNTDOWN ? code_decrement() : code_increment_atomically(),
                      kind, index);
    else
        count_in_shard(probe, sharding, reg, kind, index);
    restore(probe, reg, saved);
}
