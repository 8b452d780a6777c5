#include "program/follow.h"

#include "program/far_operands.h"

enum {
    MAX_STEPS = 96,  // on all paths together
    MAX_PATHS = 16,
};

typedef struct {
    uint64_t address;
    RegSet registers;
    Reg slot_base;  // with the offset, where it was last stored in the frame; or REG_NONE
    int64_t slot_offset;
    uint64_t compared_at;  // the instruction that set the flags, if it did so by the value
} Path;

typedef struct {
    const Program *program;
    Decoder *decoder;
    const Range *tests;  // if the value is a pc, where its comparisons count
    Fate fate;
    Path paths[MAX_PATHS];
    unsigned path_count;
} Walk;

static void add_path(Walk *walk, Path path, uint64_t address)
{
    path.address = address;
    for (unsigned i = 0; i < walk->path_count; i++)
        if (walk->paths[i].address == address && walk->paths[i].registers == path.registers)
            return;
    if (walk->path_count < MAX_PATHS)
        walk->paths[walk->path_count++] = path;
}

static bool is_in_frame(const Insn *insn)
{
    return insn_has(insn, INSN_USES_MEMORY) && insn->form.index == REG_NONE &&
           (insn->form.base == REG_STACK || arch_dwarf_column(insn->form.base) == DWARF_FRAME);
}

static bool uses_slot(const Path *path, const Insn *insn)
{
    return insn->form.base == path->slot_base && is_in_frame(insn) &&
           insn_displacement(insn) == path->slot_offset;
}

static bool may_replace_slot(const Path *path, const Insn *insn)
{
    const Form *form = &insn->form;
    if (insn_is_call(insn) || form->writes & reg_bit(path->slot_base))
        return true;
    bool is_vector = !(form->reads & ~reg_bit(form->base)) && !form->immediate_size;
    return insn_has(insn, INSN_WRITES_MEMORY) && (is_vector || uses_slot(path, insn));
}

// To test a pointer against a constant, as against SIG_IGN, says nothing of where it points.
static bool comparison_counts(const Walk *walk, const Insn *insn, Holders holders)
{
    if (walk->tests)
        return insn->address >= walk->tests->start && insn->address < walk->tests->end;
    return !insn->form.immediate_size || holders.in_immediate || walk->fate.uses & USE_SUBTRACTED;
}

// Of the memory that it writes, or 0.
static uint64_t fixed_address(const Walk *walk, const Insn *insn)
{
    const Form *form = &insn->form;
    if (insn_has(insn, INSN_PC_RELATIVE))
        return insn->target;
    if (!insn_has(insn, INSN_WRITES_MEMORY))
        return 0;
    bool is_absolute = form->base == REG_NONE && form->index == REG_NONE &&
                       !elf_is_position_independent(&walk->program->elf);
    return is_absolute ? (uint64_t)insn_displacement(insn) : far_target(walk->program, insn);
}

// Unoptimized code may subtract two registers, perhaps spill one, and then test the flags.
static bool compares_by_subtracting(const Walk *walk, const Insn *insn)
{
    Insn next = *insn;
    for (int i = 0; insn->form.operation == DOES_SUBTRACT && i < 2 &&
                    elf_decode(&walk->program->elf, walk->decoder, insn_end(&next), &next);
         i++)
        if ((next.form.reads | next.form.writes) & REGS_FLAGS)
            return next.form.reads & REGS_FLAGS;
    return false;
}

static void apply(Walk *walk, Path *path, const Insn *insn, Holders holders)
{
    const Form *form = &insn->form;
    Usage usage = {0, REG_NONE};
    if (holders.in_immediate || holders.in_memory || form->reads & holders.registers)
        usage = insn_usage(insn, holders);
    if (usage.uses && compares_by_subtracting(walk, insn))
        usage.uses |= USE_COMPARED;
    if (!comparison_counts(walk, insn, holders))
        usage.uses &= ~(uint32_t)USE_COMPARED;
    walk->fate.uses |= usage.uses;
    if (usage.uses & USE_COMPARED && !walk->fate.compared_at)
        walk->fate.compared_at = insn->address;
    if (usage.uses & USE_STORED && !walk->fate.stored_at)
        walk->fate.stored_at = fixed_address(walk, insn);
    if (path->compared_at && insn_tests_order(insn) && !(walk->fate.uses & USE_ORDERED))
        walk->fate = (Fate){walk->fate.uses | USE_ORDERED, path->compared_at, walk->fate.stored_at};
    if (form->writes & REGS_FLAGS || insn_is_call(insn))
        path->compared_at = usage.uses & USE_COMPARED ? insn->address : 0;
    path->registers = (path->registers & ~form->writes) | reg_bit(usage.heir);
    if (usage.uses & USE_STORED && is_in_frame(insn) && insn_has(insn, INSN_WRITES_MEMORY)) {
        path->slot_base = form->base;
        path->slot_offset = insn_displacement(insn);
    } else if (may_replace_slot(path, insn)) {
        path->slot_base = REG_NONE;
    }
}

// Where a call, or a tail call through a register, is known to lead; or 0.
static uint64_t callee_of(const Program *program, const Insn *insn)
{
    if (insn->form.flow == FLOW_CALL)
        return insn->target;
    if (insn->form.flow != FLOW_CALL_INDIRECT && insn->form.flow != FLOW_JUMP_INDIRECT)
        return 0;
    uint64_t target = insn_has(insn, INSN_PC_RELATIVE) ? insn->target : far_target(program, insn);
    return insn_has(insn, INSN_USES_MEMORY) ? program_pointer_at(program, target) : target;
}

// Returns whether the path goes on to the next instruction.
static bool branch(Walk *walk, Path *path, const Insn *insn)
{
    if (insn_is_direct_jump(insn))
        add_path(walk, *path, insn->target);
    RegSet passed = path->registers & REGS_CALLER_SAVED;
    uint64_t callee = passed ? callee_of(walk->program, insn) : 0;
    if (callee)
        add_path(walk, (Path){.registers = passed, REG_NONE}, callee);
    if (insn_is_call(insn))
        path->registers &= ~(RegSet)REGS_CALLER_SAVED;
    path->address = insn_end(insn);
    return insn_continues(insn) && insn->form.flow != FLOW_STOP &&
           (path->registers || path->slot_base != REG_NONE || path->compared_at) &&
           !(insn_is_call(insn) && program_never_returns(walk->program, insn));
}

static Fate follow(const Program *program, Decoder *decoder, const Insn *first, Holders holders,
                   const Range *tests)
{
    Walk walk = {program, decoder, tests, .path_count = 0};
    Path path = {.slot_base = REG_NONE};
    apply(&walk, &path, first, holders);
    if (first->form.operation == DOES_ADDRESS || first->form.operation == DOES_ADD)
        path.registers = reg_bit(first->form.dst);
    if (branch(&walk, &path, first))
        add_path(&walk, path, path.address);
    for (unsigned next = 0, steps = 0; next < walk.path_count; next++) {
        path = walk.paths[next];
        const Part *part = program_part_at(program, path.address);
        Insn insn;
        while (program_code_at(program, path.address) &&
               program_part_at(program, path.address) == part && steps++ < MAX_STEPS &&
               elf_decode(&program->elf, decoder, path.address, &insn)) {
            apply(&walk, &path, &insn, (Holders){path.registers, false, uses_slot(&path, &insn)});
            if (!branch(&walk, &path, &insn))
                break;
        }
    }
    return walk.fate;
}

Fate follow_named_value(const Program *program, Decoder *decoder, const Insn *insn, uint64_t value)
{
    const Form *form = &insn->form;
    if (form->immediate_size && (uint64_t)insn_immediate(insn) == value)
        return follow(program, decoder, insn, (Holders){.in_immediate = true}, NULL);
    bool is_plain =
        form->operation == DOES_ADDRESS && form->base == REG_NONE && form->index == REG_NONE;
    bool is_far = !insn_has(insn, INSN_USES_MEMORY) && far_target(program, insn) == value;
    return is_plain || is_far ? follow(program, decoder, insn, (Holders){0}, NULL) : (Fate){0};
}

Fate follow_loaded_value(const Program *program, Decoder *decoder, const Insn *insn)
{
    return follow(program, decoder, insn, (Holders){.in_memory = true}, NULL);
}

bool loaded_pc_is_compared(const Program *program, Decoder *decoder, const Insn *insn, Range tests)
{
    return follow(program, decoder, insn, (Holders){.in_memory = true}, &tests).uses & USE_COMPARED;
}
