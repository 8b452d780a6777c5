// No compiler passes flags through a call or a return, and taking them to be live there would make
// every probe save them. So the file must show it, on either side: flags are read by code that did
// not set them, or are set for no reader. Which function a pointer leads to is not known, so what
// is seen of one pointer holds for all.
#include "program/flags.h"

#include "program/outline.h"

enum {
    MAX_STEPS = 32,
    MAX_WRAPPERS = 8,
};

// A repeated comparison of strings reads only what its last round set.
static RegSet flags_read(const Insn *insn)
{
    return form_may_keep_flags(&insn->form) ? 0 : insn->form.reads & REGS_FLAGS;
}

// Finds what untouched flags meet first after `address`: a reader, a call, a return or an indirect
// jump. False if they are replaced before that.
static bool find_end(const Program *program, Decoder *decoder, uint64_t address, RegSet flags,
                     Insn *insn)
{
    for (int i = 0; i < MAX_STEPS && elf_decode(&program->elf, decoder, address, insn); i++) {
        Flow flow = insn->form.flow;
        if (flags_read(insn) & flags || insn_is_call(insn) || flow > FLOW_JUMP)
            return true;
        flags &= ~insn->form.writes;
        if (!flags || flow == FLOW_STOP || flow == FLOW_TRAP)
            break;
        address = flow == FLOW_JUMP ? insn->target : insn_end(insn);
    }
    return false;
}

static const Part *own_part_at(const Program *program, uint64_t address)
{
    const Part *part = program_part_at(program, address);
    return part && !(part->marks & PART_STUBS) ? part : NULL;
}

static const Part *known_callee(const Program *program, const Insn *insn)
{
    return insn->form.flow == FLOW_CALL ? own_part_at(program, insn->target) : NULL;
}

uint64_t follow_waiting_flags(Program *program, Decoder *decoder, const Part *part,
                              const Insn *insn, const FlagWatch *watch)
{
    Insn end;
    if (!find_end(program, decoder, insn->form.flow == FLOW_JUMP ? insn->target : insn->address,
                  watch->is_unread ? REGS_FLAGS : watch->unset, &end))
        return 0;
    if (watch->is_unread && !flags_read(&end))
        bitmap_add(&program->flag_passes, end.address);
    if (!(flags_read(&end) & watch->unset))
        return 0;
    if (own_part_at(program, watch->callee))
        return watch->callee;
    mark_part(part, watch->call ? PART_GETS_FLAGS : PART_READS_FLAGS);
    bitmap_add(&program->flag_passes, watch->call);
    return 0;
}

static bool add_marks(const Part *part, uint32_t marks)
{
    bool is_new = ~part->marks & marks;
    mark_part(part, marks);
    return is_new;
}

static bool is_pointed_to(const Part *part)
{
    return part->marks & (PART_ADDRESS_TAKEN | PART_EXPORTED) &&
           !(part->marks & (PART_IRREGULAR | PART_STUBS));
}

// The mark is no proof, since a function also gets it from a cold part that begins with a branch.
static bool reads_at_entry(const Program *program, Decoder *decoder, uint64_t address)
{
    Insn end;
    for (int i = 0; i < MAX_WRAPPERS && find_end(program, decoder, address, REGS_FLAGS, &end);
         i++) {
        if (flags_read(&end))
            return true;
        if (!known_callee(program, &end))
            return end.form.flow != FLOW_RETURN && program->pointers_read_flags;
        address = end.target;
    }
    return false;
}

static bool is_reader(const Program *program, Decoder *decoder, const Part *part)
{
    return (is_pointed_to(part) || part->marks & PART_CALLED) &&
           reads_at_entry(program, decoder, part->start);
}

// Flags reach a reader through any function that calls it before setting its own.
static bool spread_reading(Program *program, Decoder *decoder)
{
    bool any = false;
    VEC_EACH (part, &program->parts)
        any = any || (part->marks & PART_READS_FLAGS && is_reader(program, decoder, part));
    if (!any)
        return false;
    bool changed = false;
    VEC_EACH (part, &program->parts) {
        if (!is_reader(program, decoder, part))
            continue;
        changed |= add_marks(part, PART_READS_FLAGS);
        changed |= is_pointed_to(part) && !program->pointers_read_flags;
        program->pointers_read_flags |= is_pointed_to(part);
    }
    return changed;
}

static void list_jump_targets(const Program *program, Decoder *decoder, const Part *part,
                              U64Vec *targets)
{
    Cursor code = part_bytes(program, part);
    for (Insn insn; next_instruction(decoder, &code, &insn);)
        if (insn_is_direct_jump(&insn))
            VEC_PUSH(targets, insn.target);
    References references = program_references(program, part->start, part->end);
    VEC_EACH (reference, &references)
        VEC_PUSH(targets, reference->target);
    VEC_PUSH(targets, part->end);
    u64_vec_sort_unique(targets);
}

// What follows a call that never returns may read the flags of a jump that leads there.
static bool is_jumped_to(const Program *program, Decoder *decoder, const U64Vec *targets,
                         uint64_t address)
{
    size_t next = VEC_LOWER_BOUND(targets, address);
    return next == targets->count ||
           is_all_filler(program, decoder, (Range){address, targets->items[next]});
}

// Marks the known callees whose flags the part hands back as its own. Returns whether it needs the
// flags of one that is not known.
static bool pass_on_returning(Program *program, Decoder *decoder, const Part *part, bool *changed)
{
    bool returns_flags = part->marks & PART_RETURNS_FLAGS && part->marks & PART_RETURNS;
    // A retpoline is a jump to a pointer.
    bool needs_unknown = returns_flags && part->marks & PART_WORKS_ON_RETURN;
    U64Vec targets = {0};
    list_jump_targets(program, decoder, part, &targets);
    Cursor code = part_bytes(program, part);
    for (Insn insn, end; next_instruction(decoder, &code, &insn);) {
        needs_unknown |= returns_flags && insn.form.flow == FLOW_JUMP_INDIRECT;
        if (!insn_is_call(&insn) || !find_end(program, decoder, insn_end(&insn), REGS_FLAGS, &end))
            continue;
        bool hands_back = returns_flags && end.form.flow == FLOW_RETURN;
        const Part *callee = known_callee(program, &insn);
        if (callee && hands_back)
            *changed |= add_marks(callee, PART_RETURNS_FLAGS);
        else if (!callee &&
                 (hands_back || (flags_read(&end) && end.form.operation != DOES_PUSH_FLAGS)))
            needs_unknown |= !program_never_returns(program, &insn) &&
                             !is_jumped_to(program, decoder, &targets, insn_end(&insn));
    }
    VEC_FREE(&targets);
    return needs_unknown;
}

static bool spread_returning(Program *program, Decoder *decoder)
{
    bool changed = false;
    bool through_pointers = false;
    VEC_EACH (part, &program->parts)
        if (part->marks & (PART_RETURNS_FLAGS | PART_GETS_FLAGS) && !(part->marks & PART_IRREGULAR))
            through_pointers |= pass_on_returning(program, decoder, part, &changed);
    VEC_EACH (part, &program->parts)
        if (through_pointers && is_pointed_to(part))
            changed |= add_marks(part, PART_RETURNS_FLAGS);
    return changed;
}

bool spread_flags(Program *program)
{
    Decoder *decoder = decoder_create();
    bool changed = spread_reading(program, decoder);
    changed |= spread_returning(program, decoder);
    decoder_destroy(decoder);
    return changed;
}
