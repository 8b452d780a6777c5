// Inserted code may write only below the original's stack pointer and in hone's own counters. It
// may read those, the file, and what the original is about to read.
#include "rewrite/verify/checker.h"

void renew(CopyChecker *c, State *s, RegSet regs)
{
    for (; regs; regs &= regs - 1)
        s->old.regs[__builtin_ctz(regs)] = s->now.regs[__builtin_ctz(regs)] =
            word_value(fresh_id(c));
    s->old.compared.value.width = s->now.compared.value.width = 0;
}

void forget_at_call(CopyChecker *c, State *s)
{
    renew(c, s,
          REGS_CALLER_SAVED | REGS_FLAGS |
              spent_among(s, differing(s, REGS_GENERAL & ~REGS_CALLER_SAVED)));
    s->memory = fresh_id(c);
    s->slot_count = s->fact_count = 0;
    s->is_red_zone_changed = false;
}

static bool find_index(const CopyChecker *c, const State *s, Value index, uint32_t scale,
                       uint64_t address, Lookup *lookup)
{
    uint64_t start = address - scale * whole(index);
    uint64_t limit = is_in_file(c, start) ? bound_of(s, index) : 0;
    if (limit)
        *lookup = (Lookup){start - c->base, whole(index), limit, .scale = scale};
    return limit;
}

// The addresses in the file that the operand may have; empty if it may be elsewhere.
static Range possible_addresses(const CopyChecker *c, const State *s, Side *side, const Insn *insn)
{
    const Form *form = &insn->form;
    uint64_t address = operand_address(side, insn, c->base);
    Lookup *lookup = &side->lookup;
    lookup->limit = 0;
    if ((form->index != REG_NONE &&
         find_index(c, s, side->regs[form->index], form->scale, address, lookup)) ||
        (form->base != REG_NONE && find_index(c, s, side->regs[form->base], 1, address, lookup)))
        return (Range){lookup->start, lookup->start + (lookup->limit - 1) * lookup->scale + 1};
    if (is_in_file(c, address))
        return (Range){address - c->base, address - c->base + 1};
    for (const Fact *fact = s->facts; fact < s->facts + MIN(s->fact_count, MAX_FACTS); fact++) {
        uint64_t last = address + whole(fact->value);
        if (fact->kind == FACT_BELOW && is_in_file(c, last))
            return (Range){last - c->base + 1 - fact->number, last - c->base + 1};
    }
    return (Range){0};
}

static bool is_within(Range inner, unsigned width, uint64_t start, uint64_t end)
{
    return start <= inner.start && inner.start < inner.end && inner.end - 1 + width <= end;
}

static bool is_in_counters(const CopyChecker *c, Range range)
{
    const Output *output = c->verifier->output;
    return is_within(range, WORD_BYTES, output->bss.start + (output->counting ? COUNTS_OFFSET : 0),
                     output->bss.end);
}

// The runtime keeps the home shard in the first round of them, which starts less than a round late.
static bool finds_shard(CopyChecker *c, State *s, const Insn *insn)
{
    const Output *output = c->verifier->output;
    if (insn->form.operation != DOES_TOGGLE_MEMORY || !output->counting ||
        insn->target != output->bss.start + HOME_SHARD_OFFSET ||
        bound_of(s, s->now.regs[insn->form.dst]) - 1 >= SHARD_SPAN)
        return false;
    uint64_t last = 2 * (SHARD_SPAN - COUNT_PAGE);
    Value short_of_last = word_value(fresh_id(c));
    learn(s, (Fact){short_of_last, last + 1, FACT_BELOW});
    write_unknown(&s->now, &insn->form, fresh_id(c));
    s->now.regs[insn->form.dst] =
        word_value(c->base + output->bss.start + COUNTS_OFFSET + last - short_of_last.id);
    return true;
}

static bool is_readable(const CopyChecker *c, Range range, unsigned width)
{
    const Elf64_Phdr *load = range.end ? elf_load_at(&c->verifier->elf, range.start) : NULL;
    return load && load->p_flags & PF_R &&
           is_within(range, width, load->p_vaddr, load->p_vaddr + load->p_memsz);
}

static Slot *find_slot(State *s, uint64_t address)
{
    for (Slot *slot = s->slots; slot < s->slots + s->slot_count; slot++)
        if (slot->address == address)
            return slot;
    return NULL;
}

const char *read_operand(CopyChecker *c, State *s, Side *side, const Insn *insn, Value *value)
{
    const Form *form = &insn->form;
    unsigned width = form->width ? form->width : WORD_BYTES;
    if (!insn_has(insn, INSN_USES_MEMORY)) {
        *value = form->src == REG_NONE ? word_value((uint64_t)insn_immediate(insn))
                                       : narrowed(side->regs[form->src], width);
        return NULL;
    }
    REQUIRE(!insn_has(insn, INSN_ODD_OPERAND), "an operand that is not understood");
    uint64_t address = operand_address(side, insn, c->base);
    const Slot *slot = side == &s->now ? find_slot(s, address) : NULL;
    if (slot) {
        *value = narrowed(slot->value, width);
        return NULL;
    }
    Range range = possible_addresses(c, s, side, insn);
    *value = side->lookup.entry =
        range.start >= c->verifier->output->bss.start && range.start < c->verifier->output->bss.end
            ? word_value(fresh_id(c))
            : loaded(s, address, width);
    if (side == &s->old) {
        s->owed = s->owed == address ? 0 : s->owed;
    } else if (!is_readable(c, range, width)) {
        REQUIRE(address && (!s->owed || s->owed == address),
                "a load that the original does not make");
        s->owed = address;
    }
    return NULL;
}

const char *run_old_alone(CopyChecker *c, State *s, const Insn *insn)
{
    REQUIRE((insn->form.traits & (INSN_INTEGER | INSN_WRITES_MEMORY)) == INSN_INTEGER,
            "a changed instruction");
    Insn moved = *insn;
    if (insn->form.operation == DOES_ADDRESS)
        moved.target = output_pointer_to(c->verifier->output, insn->target);
    Value source;
    CHECK(read_operand(c, s, &s->old, insn, &source));
    evaluate(s, &s->old, &moved, source, c->base, unknown_result(&s->old, &moved, source));
    s->last = insn->address;
    s->old.pc = insn_end(insn);
    return NULL;
}

// Nothing is kept below the stack pointer at a function's entry.
static const char *note_stack_write(State *s, uint64_t address)
{
    uint64_t below = stack_of(&s->old) - address;
    REQUIRE(below >= WORD_BYTES && below < PAGE_BYTES && below % WORD_BYTES == 0,
            "a store to the program's memory");
    s->is_red_zone_changed |= s->last && below <= RED_ZONE_BYTES;
    return NULL;
}

static const char *write_slot(State *s, uint64_t address, Value value)
{
    CHECK(note_stack_write(s, address));
    Slot *slot = find_slot(s, address);
    REQUIRE(slot || s->slot_count < MAX_SLOTS, "too much on the stack");
    *(slot ? slot : &s->slots[s->slot_count++]) = (Slot){address, value};
    return NULL;
}

// Those more than `safe` bytes below the copy's stack pointer.
static void lose_slots(State *s, int64_t safe)
{
    for (uint32_t i = s->slot_count; i-- > 0;)
        if ((int64_t)(stack_of(&s->now) - s->slots[i].address) > safe)
            s->slots[i] = s->slots[--s->slot_count];
}

static const char *push(State *s, Value value)
{
    move_stack(&s->now, -WORD_BYTES);
    return write_slot(s, stack_of(&s->now), value);
}

static const char *pop(State *s, const Insn *insn)
{
    const Slot *slot = find_slot(s, stack_of(&s->now));
    bool is_flags = insn->form.operation == DOES_POP_FLAGS;
    REQUIRE(slot && (is_flags ? slot->value.id == s->pushed_flags : insn->form.dst != REG_NONE),
            "a pop of what was not pushed");
    move_stack(&s->now, WORD_BYTES);
    if (is_flags) {
        memcpy(s->now.regs + REG_COUNT, s->saved_flags, sizeof s->saved_flags);
        s->now.compared.value.width = 0;
    } else {
        s->now.regs[insn->form.dst] = slot->value;
    }
    return NULL;
}

// Its routines keep every register, and take the number of a site from the top of the stack.
static const char *call_runtime(CopyChecker *c, State *s, const Insn *insn)
{
    const Verifier *verifier = c->verifier;
    REQUIRE(map_find(&verifier->runtime_entries, insn->target),
            "a call that the original does not make");
    const Slot *top = find_slot(s, stack_of(&s->now));
    REQUIRE(!top || !is_number(top->value.id) || top->value.id < verifier->site_count,
            "a wrong argument for the runtime");
    CHECK(note_stack_write(s, stack_of(&s->now) - WORD_BYTES));
    lose_slots(s, 0);
    write_unknown(&s->now, &(Form){.writes = REGS_FLAGS}, fresh_id(c));
    return NULL;
}

static const char *run_integer(CopyChecker *c, State *s, const Insn *insn)
{
    const Form *form = &insn->form;
    Side *now = &s->now;
    REQUIRE(insn_has(insn, INSN_INTEGER) && !insn_has(insn, INSN_ODD_OPERAND),
            "a stray instruction");
    if (finds_shard(c, s, insn))
        return NULL;
    Value source = word_value(fresh_id(c));
    if (!insn_has(insn, INSN_WRITES_MEMORY)) {
        CHECK(read_operand(c, s, now, insn, &source));
    } else if (!is_in_counters(c, possible_addresses(c, s, now, insn))) {
        REQUIRE(form->operation == DOES_STORE, "a store to the program's memory");
        return write_slot(s, operand_address(now, insn, c->base), now->regs[form->src]);
    }
    // Code that stands for nothing of the original's need not give results that can be compared.
    bool is_paired = c->span->role < ROLE_GLUE;
    evaluate(s, now, insn, source, c->base,
             is_paired ? unknown_result(now, insn, source) : fresh_id(c));
    return NULL;
}

static const char *run_operation(CopyChecker *c, State *s, const Insn *insn)
{
    Value value;
    switch (insn->form.operation) {
    case DOES_PUSH:
        CHECK(read_operand(c, s, &s->now, insn, &value));
        return push(s, value);
    case DOES_PUSH_FLAGS:
        memcpy(s->saved_flags, s->now.regs + REG_COUNT, sizeof s->saved_flags);
        s->pushed_flags = fresh_id(c);
        return push(s, word_value(s->pushed_flags));
    case DOES_POP:
    case DOES_POP_FLAGS:
        return pop(s, insn);
    default:
        return insn->form.flow == FLOW_CALL ? call_runtime(c, s, insn) : run_integer(c, s, insn);
    }
}

const char *run_inserted(CopyChecker *c, State *s, const Insn *insn)
{
    if (insn_has(insn, INSN_LANDING) || insn->form.operation == DOES_PREFETCH)
        return NULL;
    CHECK(run_operation(c, s, insn));
    // A signal may come at any time.
    lose_slots(s, RED_ZONE_BYTES);
    return NULL;
}
