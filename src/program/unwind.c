// Gives each instruction its unwind row and its call site.
#include "program/analysis.h"

enum {
    // More than any inserted code puts on the stack.
    PROBE_STACK_BYTES = 4 * RED_ZONE_BYTES
};

static bool offset_is_encodable(const Rule *rule)
{
    return rule->offset % CFI_DATA_ALIGNMENT == 0;
}

static bool row_can_move(const CfiRow *row)
{
    for (unsigned column = 0; column < DWARF_COLUMNS; column++)
        if (!offset_is_encodable(&row->saved[column]))
            return false;
    CfiRow shifted = *row;
    return (row->cfa.offset >= 0 || offset_is_encodable(&row->cfa)) &&
           row->saved[DWARF_RETURN_ADDRESS].kind != RULE_UNSET &&
           cfi_shift_stack(&shifted, PROBE_STACK_BYTES);
}

static bool choose_spare_registers(Cfg *cfg)
{
    size_t found = 0;
    for (Reg reg = 0; reg < REG_COUNT && found < COUNT_OF(cfg->spare); reg++)
        if (REGS_CALLER_SAVED & reg_bit(reg) && !(cfg->columns_read >> arch_dwarf_column(reg) & 1))
            cfg->spare[found++] = reg;
    return found == COUNT_OF(cfg->spare);
}

static bool read_rows(Cfg *cfg, const Part *part)
{
    const EhFrame *frames = &cfg->program->frames;
    const Cie *cie = &frames->cies.items[part->fde->cie];
    if (cfg->cie && cie->personality && cfg->cie->personality &&
        cie->personality != cfg->cie->personality)
        return false;
    if (!cfg->cie || cie->personality)
        cfg->cie = cie;
    return cie->return_column == DWARF_RETURN_ADDRESS && cfi_add_fde(&cfg->cfi, frames, part->fde);
}

bool attach_unwind_rows(Cfg *cfg)
{
    EACH_PART (part, cfg->program, cfg->function)
        if (part->fde && !read_rows(cfg, part))
            return leave_alone(cfg, SKIP_UNWIND_INFO);
    cfg->columns_read = 0;
    VEC_EACH (row, &cfg->cfi.rows) {
        cfg->columns_read |= cfi_columns_read(row);
        if (!row_can_move(row))
            return leave_alone(cfg, SKIP_UNWIND_INFO);
    }
    if ((cfg->columns_read >> DWARF_RETURN_ADDRESS & 1 && !cfg->program->is_output) ||
        !choose_spare_registers(cfg))
        return leave_alone(cfg, SKIP_UNWIND_INFO);
    size_t next = 0;
    uint32_t row = NONE;
    VEC_EACH (step, &cfg->steps) {
        for (; next < cfg->cfi.starts.count; next++) {
            if (cfg->cfi.starts.items[next].address > step->insn.address)
                break;
            row = cfg->cfi.starts.items[next].row;
        }
        step->row = row;
    }
    return true;
}

// The parts of a function have the same actions and types, but each table is read only as far as
// its own sites reach.
static void take_longer_lists(Lsda *merged, const Lsda *part)
{
    if (part->actions.size > merged->actions.size)
        merged->actions = part->actions;
    if (part->specifications.size > merged->specifications.size)
        merged->specifications = part->specifications;
    if (part->types.count > merged->types.count) {
        merged->types.count = 0;
        VEC_APPEND(&merged->types, part->types.items, part->types.count);
        merged->types_are_indirect = part->types_are_indirect;
    }
    merged->has_types |= part->has_types;
}

static bool attach_site(Cfg *cfg, const CallSite *site)
{
    uint32_t pad = site->pad ? cfg_step_at(cfg, site->pad) : NONE;
    if (site->pad && pad == NONE)
        return false;
    if (pad != NONE)
        cfg->steps.items[pad].marks |= STEP_LEADS | STEP_TARGET;
    size_t first = VEC_LOWER_BOUND(&cfg->steps, site->start);
    for (size_t i = first ? first - 1 : 0; i < cfg->steps.count; i++) {
        // The unwinder looks a call up by its last byte.
        const Insn *insn = &cfg->steps.items[i].insn;
        uint64_t key = insn_is_call(insn) ? insn_end(insn) - 1 : insn->address;
        if (key >= site->end)
            break;
        if (key >= site->start)
            cfg->steps.items[i].site = (uint32_t)cfg->sites.count;
    }
    VEC_PUSH(&cfg->sites, {pad, site->action});
    return true;
}

static bool read_part_table(const Cfg *cfg, const Part *part, Lsda *lsda)
{
    if (part->fde && part->fde->lsda)
        return lsda_read(&cfg->program->elf, part->fde, lsda);
    // With no table, exceptions pass through.
    *lsda = (Lsda){0};
    VEC_PUSH(&lsda->sites, {.start = part->start, .end = part->end});
    return true;
}

bool attach_call_sites(Cfg *cfg)
{
    EACH_PART (part, cfg->program, cfg->function)
        cfg->has_lsda |= part->fde && part->fde->lsda;
    if (!cfg->has_lsda)
        return true;
    VEC(Lsda) tables = {0};
    bool understood = cfg->cie->personality != 0;
    EACH_PART (part, cfg->program, cfg->function) {
        VEC_PUSH(&tables, {.has_types = false});
        understood &= read_part_table(cfg, part, &VEC_LAST(&tables));
        take_longer_lists(&cfg->lsda, &VEC_LAST(&tables));
    }
    VEC_EACH (table, &tables) {
        VEC_EACH (site, &table->sites)
            understood = understood && attach_site(cfg, site) &&
                         lsda_same_action(table, site->action, &cfg->lsda, site->action);
        lsda_deinit(table);
    }
    VEC_FREE(&tables);
    return understood || leave_alone(cfg, SKIP_EXCEPTION_TABLE);
}
