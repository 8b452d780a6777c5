// Recognises jumps through constant tables:
//
//     movslq (%base,%index,4), %r; add %base, %r; jmp *%r     a switch in position-independent code
//     jmp *table(,%index,8)                                   a switch elsewhere
//     mov (%base,%index,8), %r; jmp *%r                       goto *labels[i]
//
// The load and the jump are in one block, and nothing else reads the entry on its way, so a copy
// can read a clone of the table instead. A clone that is too short would be fatal: where the index
// is not proven to fit, the jump gets a `limit` to test.
#include "program/analysis.h"

enum {
    MAX_TABLE_ENTRIES = 1 << 20
};

typedef struct {
    JumpTable table;  // with no targets yet
    uint32_t load;
    uint64_t base;
    Reg index;
    unsigned scale;
} Match;

// How far a table's entries have been found good.
typedef struct {
    size_t count;
    size_t outside;  // how many at the start lead to other functions
    bool has_ended;
} Reading;

// An interpreter has a jump through one table for each of its entries, so a table is read once.
typedef struct {
    JumpTable table;      // with no targets
    uint32_t index;       // in Cfg.tables, or NONE
    Reading readings[2];  // by whether the bound is tested
} KnownTable;

typedef struct {
    Cfg *cfg;
    Constants *constants;  // found when first needed
    VEC(KnownTable) known;
    Map known_by_key;
} Matcher;

static const Insn *insn_at(const Cfg *cfg, uint32_t step)
{
    return &cfg->steps.items[step].insn;
}

// The step in the same block that last wrote the register. If `alone`, nothing may read it between.
static uint32_t writer_before(const Cfg *cfg, uint32_t step, Reg reg, bool alone)
{
    uint32_t first = cfg->blocks.items[cfg->steps.items[step].block].first;
    while (step-- > first) {
        const Insn *insn = insn_at(cfg, step);
        if (insn->form.writes & reg_bit(reg))
            return step;
        if (insn_is_call(insn) || (alone && insn->form.reads & reg_bit(reg)))
            break;
    }
    return NONE;
}

static uint64_t constant_at(Matcher *matcher, uint32_t step, Reg reg)
{
    if (!matcher->constants)
        matcher->constants = propagate_constants(matcher->cfg);
    return constant_before(matcher->cfg, matcher->constants, step, reg);
}

static bool is_load(const Insn *insn, Operation operation, unsigned width)
{
    return insn->form.operation == operation && insn->form.src == REG_NONE &&
           insn->form.width == width;
}

static bool match_address(Matcher *matcher, uint32_t load, Match *match)
{
    const Cfg *cfg = matcher->cfg;
    const Insn *insn = insn_at(cfg, load);
    const Form *form = &insn->form;
    if (form->index == REG_NONE || insn_has(insn, INSN_ODD_OPERAND))
        return false;
    match->load = load;
    match->index = form->index;
    match->scale = form->scale;
    match->base = form->base == REG_NONE ? 0 : constant_at(matcher, load, form->base);
    if (!match->base && form->base != REG_NONE && form->scale == 1) {
        match->base = constant_at(matcher, load, form->index);
        match->index = form->base;
    }
    match->table.address = match->base + (uint64_t)insn_displacement(insn);
    bool has_base =
        match->base || (form->base == REG_NONE && !elf_is_position_independent(&cfg->program->elf));
    return has_base && elf_is_constant(&cfg->program->elf, match->table.address) &&
           match->scale <= table_entry_size(&match->table);
}

static bool match_pointers(Matcher *matcher, uint32_t load, Reg target, Match *match)
{
    const Form *form = &insn_at(matcher->cfg, load)->form;
    bool relocated = elf_is_position_independent(&matcher->cfg->program->elf);
    match->table =
        (JumpTable){.kind = relocated ? TABLE_POINTERS : TABLE_ADDRESSES, .kept = target, REG_NONE};
    if (!match_address(matcher, load, match) || (relocated && match->index != form->index))
        return false;
    match->table.base = relocated ? match->base : 0;
    if (relocated && target == REG_NONE) {
        match->table.kept = form->base;
        match->table.keeps_base = true;
    }
    return true;
}

// `entry` and `base` are the two registers that the step at `sum` adds.
static bool match_offsets(Matcher *matcher, uint32_t sum, Reg entry, Reg base, Match *match)
{
    const Cfg *cfg = matcher->cfg;
    uint32_t load = writer_before(cfg, sum, entry, true);
    if (load == NONE || entry == base)
        return false;
    const Form *extend = &insn_at(cfg, load)->form;
    if (extend->operation == DOES_MOVE_SIGNED && extend->src == entry) {
        load = writer_before(cfg, load, entry, true);
        if (load == NONE || !is_load(insn_at(cfg, load), DOES_MOVE, 4))
            return false;
    } else if (!is_load(insn_at(cfg, load), DOES_MOVE_SIGNED, 4)) {
        return false;
    }
    match->table = (JumpTable){.kind = TABLE_OFFSETS, .base = constant_at(matcher, sum, base)};
    if (!match->table.base || !match_address(matcher, load, match))
        return false;
    match->table.kept = insn_at(cfg, sum)->form.dst;
    match->table.kept_entry = match->table.kept == entry ? REG_NONE : entry;
    for (uint32_t step = sum + 1; insn_continues(insn_at(cfg, step)); step++)
        if (insn_at(cfg, step)->form.writes & reg_bit(entry))
            match->table.kept_entry = REG_NONE;
    return table_is_switch(&match->table) || match->table.kept == entry;
}

static JumpKind match_jump(Matcher *matcher, uint32_t jump, Match *match)
{
    const Cfg *cfg = matcher->cfg;
    Reg target = insn_at(cfg, jump)->form.src;
    if (target == REG_NONE)
        return match_pointers(matcher, jump, REG_NONE, match) ? JUMP_TABLE : JUMP_POINTER;
    uint32_t writer = writer_before(cfg, jump, target, false);
    if (writer == NONE)
        return JUMP_POINTER;
    bool alone = writer_before(cfg, jump, target, true) == writer;
    const Insn *insn = insn_at(cfg, writer);
    const Form *form = &insn->form;
    if (alone && is_load(insn, DOES_MOVE, WORD_BYTES) &&
        match_pointers(matcher, writer, target, match))
        return JUMP_TABLE;
    bool adds = form->operation == DOES_ADD;
    if (!adds && (form->operation != DOES_ADDRESS || form->base == REG_NONE))
        return form->reads & form->writes & reg_bit(target) && form->operation != DOES_MOVE &&
                       form->writes & REGS_FLAGS
                   ? JUMP_COMPUTED
                   : JUMP_POINTER;
    Reg a = adds ? form->dst : form->base;
    Reg b = adds ? form->src : form->index;
    bool is_sum = adds || (form->scale == 1 && insn_displacement(insn) == 0);
    return alone && is_sum &&
                   (match_offsets(matcher, writer, a, b, match) ||
                    match_offsets(matcher, writer, b, a, match))
               ? JUMP_TABLE
               : JUMP_COMPUTED;
}

static uint64_t place_of_entry(const JumpTable *table, size_t entry)
{
    return table->address + entry * table_entry_size(table);
}

static uint64_t read_target(const Program *program, const JumpTable *table, size_t entry)
{
    uint64_t place = place_of_entry(table, entry);
    if (!elf_is_constant(&program->elf, place))
        return 0;
    if (table->kind != TABLE_OFFSETS)
        return program_pointer_at(program, place);
    Cursor in = elf_bytes_at(&program->elf, place);
    uint64_t target = table->base + (uint64_t)cursor_int(&in, 4);
    return in.failed ? 0 : target;
}

// Clang points the cases that cannot happen at the end of the function.
static bool is_own_target(const Cfg *cfg, uint64_t target)
{
    return cfg_step_at(cfg, target) != NONE ||
           (!cfg_owns(cfg, target) && cfg_owns(cfg, target - 1));
}

// Whether the entry certainly or probably belongs to the table.
static bool belongs(const Cfg *cfg, const JumpTable *table, size_t entry, uint64_t target,
                    bool tested)
{
    const Program *program = cfg->program;
    // Even a tested bound may be some other check's, and reach into the next table.
    if (entry > 0 && bitmap_has(&program->data_targets, place_of_entry(table, entry)))
        return false;
    return is_own_target(cfg, target) ||
           (tested && !cfg_owns(cfg, target) && bitmap_has(&program->instruction_starts, target));
}

static size_t count_entries(const Cfg *cfg, KnownTable *known, Bound bound)
{
    Reading *reading = &known->readings[bound.is_tested];
    size_t limit = bound.limit ? MIN(bound.limit, MAX_TABLE_ENTRIES) : MAX_TABLE_ENTRIES;
    while (reading->count < limit && !reading->has_ended) {
        uint64_t target = read_target(cfg->program, &known->table, reading->count);
        reading->has_ended = !belongs(cfg, &known->table, reading->count, target, bound.is_tested);
        if (reading->has_ended)
            break;
        bool is_inside = cfg_owns(cfg, target) && target != cfg->function->address;
        reading->outside += !is_inside && reading->outside == reading->count;
        reading->count++;
    }
    size_t count = MIN(reading->count, limit);
    // A table of other functions makes a tail call.
    return reading->outside < count ? count : 0;
}

static bool same_table(const JumpTable *a, const JumpTable *b)
{
    return a->address == b->address && a->base == b->base && a->kind == b->kind &&
           a->kept == b->kept && a->kept_entry == b->kept_entry && a->keeps_base == b->keeps_base;
}

static KnownTable *known_table(Matcher *matcher, const JumpTable *table)
{
    for (uint64_t key = table->address << 16;; key++) {
        uint32_t slot = VEC_INTERN(&matcher->known, &matcher->known_by_key, key,
                                   {{table->address, table->base, .kind = table->kind, table->kept,
                                     table->kept_entry, table->keeps_base},
                                    .index = NONE});
        if (same_table(&matcher->known.items[slot].table, table))
            return &matcher->known.items[slot];
    }
}

// Jumps share a table, which is as long as the longest needs.
static uint32_t add_table(Cfg *cfg, KnownTable *known, size_t count, bool *changed)
{
    if (known->index == NONE) {
        known->index = (uint32_t)cfg->tables.count;
        VEC_PUSH(&cfg->tables, known->table);
    }
    JumpTable *table = &cfg->tables.items[known->index];
    for (size_t i = table->targets.count; i < count; i++) {
        VEC_PUSH(&table->targets, read_target(cfg->program, table, i));
        uint32_t step = cfg_step_at(cfg, VEC_LAST(&table->targets));
        if (step != NONE)
            cfg->steps.items[step].marks |= STEP_LEADS | STEP_TARGET | STEP_CASE;
        *changed = true;
    }
    return known->index;
}

static bool resolve_jump(Matcher *matcher, IndirectJump *jump)
{
    Cfg *cfg = matcher->cfg;
    Match match = {0};
    IndirectJump now = {jump->step, NONE, .kind = match_jump(matcher, jump->step, &match)};
    bool changed = false;
    if (now.kind == JUMP_TABLE) {
        unsigned per_entry = table_entry_size(&match.table) / match.scale;
        Bound bound = per_entry == 1 ? bound_before(cfg, match.load, match.index) : (Bound){0};
        KnownTable *known = known_table(matcher, &match.table);
        size_t count = count_entries(cfg, known, bound);
        now = (IndirectJump){jump->step,
                             NONE,
                             JUMP_TABLE,
                             match.load,
                             match.base,
                             match.index,
                             count == bound.limit ? 0 : (uint32_t)count * per_entry};
        if (count > 0)
            now.table = add_table(cfg, known, count, &changed);
        else
            now.kind = match.table.kind == TABLE_OFFSETS ? JUMP_COMPUTED : JUMP_POINTER;
    }
    // The graph only grows, so what could not be shown now cannot be shown later.
    if (jump->kind == JUMP_TABLE && now.kind != JUMP_TABLE)
        now.kind = JUMP_COMPUTED;
    changed |= now.table != jump->table;
    *jump = now;
    return changed;
}

bool resolve_jumps(Cfg *cfg)
{
    Matcher matcher = {.cfg = cfg};
    VEC_EACH (table, &cfg->tables)
        known_table(&matcher, table)->index = (uint32_t)(table - cfg->tables.items);
    bool changed = false;
    VEC_EACH (jump, &cfg->jumps)
        if (jump->kind <= JUMP_TABLE &&
            cfg->blocks.items[cfg->steps.items[jump->step].block].reached)
            changed |= resolve_jump(&matcher, jump);
    free(matcher.constants);
    VEC_FREE(&matcher.known);
    map_deinit(&matcher.known_by_key);
    return changed;
}

// A guard and the forms that add a base change the flags; translating a label does too.
static bool changes_live_flags(const Cfg *cfg, const IndirectJump *jump)
{
    const JumpTable *table = &cfg->tables.items[jump->table];
    uint32_t sum = table->kind == TABLE_OFFSETS && !table_is_switch(table)
                       ? writer_before(cfg, jump->step, table->kept, false)
                       : NONE;
    if (sum != NONE && cfg_live_before(cfg, sum + 1) & insn_at(cfg, sum)->form.writes & REGS_FLAGS)
        return true;
    if (table->kind == TABLE_LABELS)
        return cfg->blocks.items[table->hub].live_in & REGS_FLAGS;
    return (jump->limit || table->kind == TABLE_POINTERS) &&
           cfg_live_before(cfg, jump->load) & REGS_FLAGS;
}

bool drop_tables_with_live_flags(Cfg *cfg)
{
    bool changed = false;
    VEC_EACH (jump, &cfg->jumps) {
        if (jump->table != NONE && changes_live_flags(cfg, jump)) {
            *jump = (IndirectJump){jump->step, NONE, .kind = JUMP_OPAQUE};
            changed = true;
        }
    }
    return changed;
}
