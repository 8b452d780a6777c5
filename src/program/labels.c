// What it means when something holds an address inside a function.
//
// It may be a label for a computed goto. Labels keep their values in a copy, and are translated at
// the jump. Or it may be the key of a table (a map of return addresses, an rseq range, a patch
// site) that the copy's addresses would be missing from, and then the function is left alone.
#include "program/analysis.h"
#include "program/follow.h"

enum {
    // In a noisy file, chance alone gives a function with this many calls a hit now and then.
    MANY_CALLS = 16,
    // Even in a quiet file, so it does to a function of this size.
    LARGE_FUNCTION_BYTES = 4096,
    NEARBY_BYTES = 128,
    RECORD_BYTES = 32,
    RSEQ_ALIGNMENT = 32,
    GOT_STEPS = 16,
};

static bool is_from_data(const Reference *reference)
{
    return reference->kind == REFER_POINTER || reference->kind == REFER_WORD ||
           reference->kind == REFER_OFFSET;
}

static bool is_taken_by_own_code(const Cfg *cfg, const Reference *reference)
{
    return (reference->kind == REFER_ADDRESS || reference->kind == REFER_NUMBER) &&
           cfg_owns(cfg, reference->source);
}

bool is_in_label_table(const Cfg *cfg, const Reference *reference)
{
    if (reference->kind != REFER_POINTER && reference->kind != REFER_WORD)
        return false;
    // Some tables have holes, and some pair each label with a number.
    static const int64_t neighbours[] = {-2 * WORD_BYTES, -WORD_BYTES, WORD_BYTES, 2 * WORD_BYTES};
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        uint64_t place = reference->source + (uint64_t)neighbours[i];
        uint64_t pointer = program_pointer_at(cfg->program, place);
        if (cfg_step_at(cfg, pointer) != NONE)
            return true;
    }
    return false;
}

static bool jumps_indirectly(const Cfg *cfg)
{
    VEC_EACH (jump, &cfg->jumps)
        if (!insn_has(&cfg->steps.items[jump->step].insn, INSN_PC_RELATIVE))
            return true;
    return false;
}

// A number may fall within its own function by chance, but hardly one that is used as a word.
static bool is_meant_as_address(const Cfg *cfg, const Reference *reference)
{
    uint32_t taker = cfg_step_at(cfg, reference->source);
    return !cfg->program->is_noisy[reference->kind] ||
           (taker != NONE && follow_named_value(cfg->program, cfg->decoder,
                                                &cfg->steps.items[taker].insn, reference->target)
                                 .uses);
}

// The large code model finds the GOT by adding a number to an address in the function.
static bool leads_to_got(const Cfg *cfg, const Reference *reference)
{
    uint32_t taker = cfg_step_at(cfg, reference->source);
    for (size_t i = taker - MIN(taker, GOT_STEPS);
         taker != NONE && i < MIN(cfg->steps.count, taker + GOT_STEPS); i++) {
        const Insn *insn = &cfg->steps.items[i].insn;
        if (insn->form.immediate_size == WORD_BYTES && cfg->program->got &&
            reference->target + (uint64_t)insn_immediate(insn) == cfg->program->got)
            return true;
    }
    return false;
}

static void mark_reference(Cfg *cfg, const Reference *reference, bool may_be_label)
{
    uint32_t index = cfg_step_at(cfg, reference->target);
    bool is_entry = reference->kind <= REFER_CALL || reference->kind == REFER_TABLE ||
                    reference->kind == REFER_SYMBOL;
    if (index == NONE) {
        if (reference->kind == REFER_ADDRESS)
            leave_alone(cfg, SKIP_READS_OWN_CODE);
        return;
    }
    Step *step = &cfg->steps.items[index];
    bool is_taken = is_taken_by_own_code(cfg, reference) && !leads_to_got(cfg, reference);
    if (is_entry)
        step->marks |= STEP_LEADS;
    if (may_be_label && (is_taken || is_in_label_table(cfg, reference)))
        step->marks |= STEP_LEADS | STEP_TARGET | STEP_LABEL;
    else if (is_taken && is_meant_as_address(cfg, reference))
        leave_alone(cfg, SKIP_READS_OWN_CODE);
}

bool mark_references(Cfg *cfg)
{
    bool may_be_label = jumps_indirectly(cfg);
    EACH_PART (part, cfg->program, cfg->function) {
        References references = program_references(cfg->program, part->start, part->end);
        VEC_EACH (reference, &references)
            mark_reference(cfg, reference, may_be_label);
    }
    return cfg->skip == SKIP_NONE;
}

static bool mark_offset_table(Cfg *cfg, uint64_t table, unsigned entry_size)
{
    bool changed = false;
    Cursor in = elf_bytes_at(&cfg->program->elf, table);
    do {
        uint32_t step = cfg_step_at(cfg, table + (uint64_t)cursor_int(&in, entry_size));
        if (step == NONE || in.failed)
            break;
        changed |= !(cfg->steps.items[step].marks & STEP_LABEL);
        cfg->steps.items[step].marks |= STEP_LEADS | STEP_TARGET | STEP_LABEL;
    } while (!bitmap_has(&cfg->program->data_targets, cursor_address(&in)));
    return changed;
}

// A computed jump whose base was lost may still go through a table that the function loads.
static bool mark_offset_tables(Cfg *cfg)
{
    bool changed = false;
    Map loads = {0};
    for (size_t i = 0; i < cfg->steps.count; i++) {
        const Insn *insn = &cfg->steps.items[i].insn;
        if (insn->form.operation != DOES_ADDRESS || !insn_has(insn, INSN_PC_RELATIVE) ||
            ++*map_at(&loads, insn->target) > 1)
            continue;
        // The large code model's entries are whole words.
        changed |= mark_offset_table(cfg, insn->target, 4);
        changed |= mark_offset_table(cfg, insn->target, WORD_BYTES);
    }
    map_deinit(&loads);
    return changed;
}

static uint32_t label_table(Cfg *cfg)
{
    VEC_EACH (table, &cfg->tables)
        if (table->kind == TABLE_LABELS)
            return (uint32_t)(table - cfg->tables.items);
    VEC_PUSH(&cfg->tables, {.kind = TABLE_LABELS, .kept = REG_NONE});
    return (uint32_t)cfg->tables.count - 1;
}

static bool collect_labels(const Cfg *cfg, JumpTable *table)
{
    size_t before = table->targets.count;
    table->targets.count = 0;
    VEC_EACH (step, &cfg->steps)
        if (step->marks & STEP_LABEL)
            VEC_PUSH(&table->targets, step->insn.address);
    return table->targets.count != before;
}

bool connect_labels(Cfg *cfg)
{
    bool any_computed = false;
    bool any_open = false;
    VEC_EACH (jump, &cfg->jumps) {
        any_computed |= jump->kind == JUMP_COMPUTED;
        any_open |= jump->kind == JUMP_COMPUTED || jump->kind == JUMP_POINTER;
    }
    if (!any_open)
        return false;
    bool changed = any_computed && mark_offset_tables(cfg);
    bool any_label = false;
    bool any_frameless = false;  // that is not just a case of a switch
    VEC_EACH (step, &cfg->steps) {
        any_label |= step->marks & STEP_LABEL;
        any_frameless |=
            (step->marks & (STEP_LABEL | STEP_CASE)) == STEP_LABEL && cfg_has_no_frame(cfg, step);
    }
    uint32_t table = NONE;
    VEC_EACH (jump, &cfg->jumps) {
        const Step *step = &cfg->steps.items[jump->step];
        bool is_tail_call = jump->kind == JUMP_POINTER && cfg_has_no_frame(cfg, step) &&
                            !any_frameless && jump->table == NONE;
        if (!any_label || is_tail_call || insn_has(&step->insn, INSN_ODD_OPERAND) ||
            (jump->kind != JUMP_POINTER && jump->kind != JUMP_COMPUTED))
            continue;
        table = table == NONE ? label_table(cfg) : table;
        changed |= jump->table != table;
        jump->table = table;
    }
    return (table != NONE && collect_labels(cfg, &cfg->tables.items[table])) || changed;
}

// Where tables overlap, each range is stretched to the furthest end so far.
static Ranges list_table_ranges(const Cfg *cfg)
{
    Ranges ranges = {0};
    VEC_EACH (table, &cfg->tables)
        if (table->kind != TABLE_LABELS)
            VEC_PUSH(&ranges, {table->address,
                               table->address + table->targets.count * table_entry_size(table)});
    VEC_SORT(&ranges, compare_by_key);
    for (size_t i = 1; i < ranges.count; i++)
        ranges.items[i].end = MAX(ranges.items[i].end, ranges.items[i - 1].end);
    return ranges;
}

static bool is_entry_of_table(const Ranges *tables, uint64_t place)
{
    size_t after = tables->count ? VEC_LOWER_BOUND(tables, place + 1) : 0;
    return after > 0 && place < tables->items[after - 1].end;
}

// Data in a section with a name of its own was put there to be collected.
static bool is_in_own_section(const ElfFile *elf, uint64_t place)
{
    static const char *const ordinary[] = {".rodata", ".data", ".lrodata", ".ldata", ".got",
                                           ".tdata",  ".nv",   ".hip",     ".rustc", ".gresource"};
    VEC_EACH (section, &elf->sections) {
        if (!section_is_loaded(section) || !section_contains(section, place))
            continue;
        for (size_t i = 0; i < COUNT_OF(ordinary); i++)
            if (starts_with(section->name, ordinary[i]))
                return false;
    }
    return true;
}

// struct rseq_cs: version and flags, the start, the length, and where to go on an abort.
static bool is_rseq_start(const Cfg *cfg, const Reference *reference)
{
    const Program *program = cfg->program;
    Cursor in = elf_bytes_at(&program->elf, reference->source - WORD_BYTES);
    uint64_t version = cursor_uint(&in, 4);
    cursor_take(&in, 4 + WORD_BYTES);
    uint64_t length = cursor_uint(&in, WORD_BYTES);
    return reference->source % RSEQ_ALIGNMENT == WORD_BYTES && version == 0 && length > 0 &&
           cfg_owns(cfg, reference->target + length) &&
           program_code_at(program, program_pointer_at(program, cursor_address(&in)));
}

// Whether the words around this one also look like references, but miss every instruction.
static bool is_among_misses(const Program *program, const Reference *reference)
{
    for (uint64_t place = reference->source - NEARBY_BYTES;
         place != reference->source + NEARBY_BYTES; place++)
        if (bitmap_has(&program->data_misses, place))
            return true;
    return false;
}

// Whether the next or the last word is another place in the function, as in a list of ranges, or of
// instructions that may fault and where to go on.
static bool is_bound_of_range(const Cfg *cfg, const Reference *reference)
{
    for (int side = -1; reference->kind == REFER_WORD && side <= 1; side += 2) {
        uint64_t other =
            program_pointer_at(cfg->program, reference->source + (uint64_t)(side * WORD_BYTES));
        bool is_end = !cfg_owns(cfg, other) && cfg_owns(cfg, other - 1);
        if (other != reference->target && (is_end || cfg_step_at(cfg, other) != NONE))
            return !is_among_misses(cfg->program, reference);
    }
    return false;
}

// Whether a number that happens to be the address of this instruction was meant as such.
static bool is_hardly_chance(const Cfg *cfg, const Reference *reference, const Step *step)
{
    if (is_in_own_section(&cfg->program->elf, reference->source))
        return true;
    if (is_bound_of_range(cfg, reference))
        return true;
    if (cfg->program->is_noisy[reference->kind])
        return false;
    if (is_return_address(cfg, (uint32_t)(step - cfg->steps.items)))
        return true;
    return !is_among_misses(cfg->program, reference) &&
           (cfg->function->size < LARGE_FUNCTION_BYTES || step->insn.form.flow == FLOW_NOP);
}

typedef struct {
    size_t labels, labels_after_calls;  // entries of arrays that are not resolved tables
    size_t chance_returns;              // return addresses in noisy data
    uint64_t last_return;               // where the last of those is stored
    bool is_keyed;
} Evidence;

static void weigh(const Cfg *cfg, const Reference *reference, Evidence *evidence)
{
    uint32_t step = cfg_step_at(cfg, reference->target);
    bool after_call = step != NONE && is_return_address(cfg, step);
    bool is_certain = reference->kind == REFER_POINTER ||
                      (step != NONE && is_hardly_chance(cfg, reference, &cfg->steps.items[step]));
    if (is_rseq_start(cfg, reference)) {
        evidence->is_keyed = true;
    } else if (step != NONE && cfg->steps.items[step].marks & STEP_LABEL) {
        evidence->labels += is_certain || is_in_label_table(cfg, reference);
        evidence->labels_after_calls +=
            after_call && (is_certain || is_in_label_table(cfg, reference));
    } else {
        // Two return addresses side by side are a table, however noisy the data around them.
        bool is_paired =
            after_call && reference->source != evidence->last_return &&
            reference->source - evidence->last_return + RECORD_BYTES <= 2 * RECORD_BYTES;
        evidence->is_keyed |= is_certain || is_paired;
        if (after_call)
            evidence->last_return = reference->source;
        evidence->chance_returns += after_call && !is_among_misses(cfg->program, reference);
    }
}

bool check_data_references(Cfg *cfg)
{
    Evidence evidence = {0};
    Ranges tables = list_table_ranges(cfg);
    EACH_PART (part, cfg->program, cfg->function) {
        References references = program_references(cfg->program, part->start, part->end);
        VEC_EACH (reference, &references)
            if (is_from_data(reference) && !is_entry_of_table(&tables, reference->source))
                weigh(cfg, reference, &evidence);
    }
    VEC_FREE(&tables);
    size_t calls = 0;
    for (size_t i = 0; evidence.chance_returns && i < cfg->steps.count; i++)
        calls += insn_is_call(&cfg->steps.items[i].insn);
    if (evidence.is_keyed || evidence.chance_returns * MANY_CALLS > calls ||
        (evidence.labels && evidence.labels == evidence.labels_after_calls))
        return leave_alone(cfg, SKIP_KEYED_BY_ADDRESS);
    return true;
}
