#include "program/sketch.h"

#include "program/analysis.h"
#include "program/discover.h"

enum {
    MAX_ROUNDS = 64
};

void sketch_init(Sketch *sketch, Outline *outline)
{
    *sketch = (Sketch){outline, .view = outline->program};
    sketch->view.data_targets = bitmap_of_data(&outline->program.elf);
    cfg_init(&sketch->cfg, &sketch->view);
}

void sketch_deinit(Sketch *sketch)
{
    cfg_deinit(&sketch->cfg);
    bitmap_destroy(&sketch->view.data_targets);
}

// An old body that begins with a jump to its copy would only show each loop a second time.
static Cursor live_bytes(const Cfg *cfg, const Part *part)
{
    Cursor all = part_bytes(cfg->program, part);
    Cursor code = all;
    Insn insn;
    while (part->marks & PART_OLD_BODY && next_instruction(cfg->decoder, &code, &insn)) {
        if (insn.form.flow == FLOW_JUMP && (insn.target < part->start || insn.target >= part->end))
            return cursor_slice(&all, code.at);
        if (!insn_has(&insn, INSN_LANDING))
            break;
    }
    return all;
}

static void decode_part(Sketch *sketch, const Part *part)
{
    Cfg *cfg = &sketch->cfg;
    uint64_t expected = UINT64_MAX;
    Step step = {.row = NONE, .site = NONE};
    Cursor code = live_bytes(cfg, part);
    for (; next_instruction(cfg->decoder, &code, &step.insn); expected = insn_end(&step.insn)) {
        step.marks = step.insn.address == expected ? 0 : STEP_LEADS;
        sketch->is_complete &= !step.marks || step.insn.address == part->start;
        VEC_PUSH(&cfg->steps, step);
        uint64_t offset = step.insn.address - cfg->function->address;
        if (offset < cfg->step_index.count)
            cfg->step_index.items[offset] = (uint32_t)cfg->steps.count;
    }
    sketch->is_complete &= expected == part->start + code.size;
}

static void mark_target(Sketch *sketch, Step *jump)
{
    Cfg *cfg = &sketch->cfg;
    uint32_t target = cfg_step_at(cfg, jump->insn.target);
    if (target != NONE)
        cfg->steps.items[target].marks |= STEP_LEADS | STEP_TARGET;
    else if (cfg_owns(cfg, jump->insn.target) &&
             !(program_part_at(cfg->program, jump->insn.target)->marks & PART_OLD_BODY) &&
             (jump == &VEC_LAST(&cfg->steps) || !skips_lock_prefix(&jump->insn, &jump[1].insn)))
        sketch->is_complete = false;
}

static void mark_step(Sketch *sketch, Step *step)
{
    Cfg *cfg = &sketch->cfg;
    const Insn *insn = &step->insn;
    if (insn->form.flow == FLOW_STOP ||
        (insn_is_call(insn) && outline_never_returns(sketch->outline, cfg->decoder, insn)))
        step->marks |= STEP_NO_RETURN;
    if (insn_is_direct_jump(insn))
        mark_target(sketch, step);
    if (insn->form.flow == FLOW_JUMP_INDIRECT && !insn_has(insn, INSN_PC_RELATIVE))
        VEC_PUSH(&cfg->jumps, {.step = (uint32_t)(step - cfg->steps.items), .table = NONE});
    if (insn->form.flow >= FLOW_BRANCH || step->marks & STEP_NO_RETURN)
        end_block(cfg, step, insn->form.flow == FLOW_BRANCH);
}

static void attach_landing_pads(Cfg *cfg)
{
    EACH_PART (part, cfg->program, cfg->function)
        if (part->fde && (!cfg->cie || part->fde->lsda))
            cfg->cie = &cfg->program->frames.cies.items[part->fde->cie];
    attach_call_sites(cfg);
}

// The address that an instruction names, other than to go there; or 0.
static uint64_t address_named(const Cfg *cfg, const Insn *insn)
{
    if (insn_has(insn, INSN_PC_RELATIVE))
        return insn->target;
    if (insn->target || elf_is_position_independent(&cfg->program->elf))
        return 0;
    return (uint64_t)(insn->form.immediate_size >= 4 ? insn_immediate(insn)
                                                     : insn_displacement(insn));
}

static void set_data_targets(Sketch *sketch, bool present)
{
    Bitmap *targets = &sketch->view.data_targets;
    VEC_EACH (step, &sketch->cfg.steps) {
        uint64_t address = address_named(&sketch->cfg, &step->insn);
        if (present)
            bitmap_add(targets, address);
        else if (bitmap_has(targets, address))
            targets->bits[(address - targets->start) / 8] = 0;
    }
}

static bool mark_label(Cfg *cfg, uint64_t address)
{
    uint32_t step = address == cfg->function->address ? NONE : cfg_step_at(cfg, address);
    if (step != NONE)
        cfg->steps.items[step].marks |= STEP_LEADS | STEP_TARGET | STEP_LABEL;
    return step != NONE;
}

// Labels whose addresses the function takes, itself or in an array that it names.
static void mark_labels(Cfg *cfg)
{
    Map seen = {0};
    VEC_EACH (step, &cfg->steps) {
        uint64_t place = address_named(cfg, &step->insn);
        if (!place || mark_label(cfg, place))
            continue;
        for (; !map_find(&seen, place) && mark_label(cfg, program_pointer_at(cfg->program, place));
             place += WORD_BYTES)
            map_at(&seen, place);
    }
    map_deinit(&seen);
}

static bool is_stray(const Cfg *cfg, const Block *block)
{
    return !block->reached && !block->is_pad && !block_is_padding(cfg, block) &&
           !(program_part_at(cfg->program, block->address)->marks & PART_OLD_BODY);
}

static bool may_be_computed_goto(const Cfg *cfg)
{
    bool is_open = false;
    VEC_EACH (jump, &cfg->jumps)
        is_open |= jump->kind == JUMP_POINTER || jump->kind == JUMP_COMPUTED;
    for (uint32_t i = 0; is_open && i < cfg->code_blocks; i++)
        if (is_stray(cfg, &cfg->blocks.items[i]))
            return true;
    return false;
}

// Few functions need every relocation, and a large file has many.
static void look_for_labels(Sketch *sketch)
{
    Cfg *cfg = &sketch->cfg;
    sketch->view.relocations = *outline_relocations(sketch->outline);
    mark_labels(cfg);
    VEC_EACH (jump, &cfg->jumps)
        if (jump->kind == JUMP_POINTER && jump->table == NONE)
            jump->kind = JUMP_UNSEEN;
}

// Without an unwind entry, a jump to a pointer is taken for a tail call unless there are labels.
static bool has_open_jump(const Cfg *cfg)
{
    VEC_EACH (jump, &cfg->jumps)
        if (jump->kind != JUMP_TABLE && cfg_jump_is_open(cfg, jump) &&
            (jump->kind != JUMP_POINTER || jump->table != NONE ||
             cfg->steps.items[jump->step].row != NONE))
            return true;
    return false;
}

// Code that nothing else leads to is probably where an open jump lands.
static bool label_orphans(Cfg *cfg)
{
    bool changed = false;
    for (const Block *block = cfg->blocks.items; block < cfg->blocks.items + cfg->code_blocks;
         block++) {
        bool is_orphan =
            is_stray(cfg, block) && !(cfg->steps.items[block->first].marks & STEP_LABEL);
        for (uint32_t i = 0; is_orphan && i < block->predecessor_count; i++) {
            const Block *from =
                &cfg->blocks.items[cfg->predecessors.items[block->first_predecessor + i]];
            is_orphan = from >= block || block_is_padding(cfg, from);
        }
        changed |= is_orphan && mark_label(cfg, block->address);
    }
    return changed && connect_labels(cfg);
}

static void follow_indirect_jumps(Sketch *sketch)
{
    Cfg *cfg = &sketch->cfg;
    attach_unwind_rows(cfg);
    set_data_targets(sketch, true);
    bool has_labels = false;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (!resolve_jumps(cfg)) {
            if (!has_labels && may_be_computed_goto(cfg)) {
                has_labels = true;
                look_for_labels(sketch);
            } else if (!connect_labels(cfg) && !(has_open_jump(cfg) && label_orphans(cfg))) {
                break;
            }
        }
        build_graph(cfg);
    }
    set_data_targets(sketch, false);
    sketch->view.relocations = sketch->outline->program.relocations;
    sketch->is_complete &= !has_open_jump(cfg);
}

bool sketch_function(Sketch *sketch, const Function *function)
{
    Cfg *cfg = &sketch->cfg;
    cfg_reset(cfg, function);
    sketch->is_complete = true;
    VEC_ZEROED(&cfg->step_index, cfg->program->parts.items[function->part].end - function->address);
    EACH_PART (part, cfg->program, function)
        decode_part(sketch, part);
    if (cfg_step_at(cfg, function->address) == NONE)
        return false;
    VEC_EACH (step, &cfg->steps)
        if (step->insn.form.flow > FLOW_TRAP)
            mark_step(sketch, step);
    attach_landing_pads(cfg);
    build_graph(cfg);
    if (cfg->jumps.count)
        follow_indirect_jumps(sketch);
    return true;
}
