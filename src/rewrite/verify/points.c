// Where paths meet, all that is kept of them is which registers differ, how much is pushed, and the
// addresses that tables need. That only grows weaker, so each point is left a bounded number of
// times.
#include "rewrite/verify/checker.h"

static const char *summarize(const CopyChecker *c, const State *s, Agreement *point)
{
    int64_t pushed = pushed_bytes(s);
    REQUIRE(pushed > -PAGE_BYTES && pushed < PAGE_BYTES, "a lost stack pointer");
    *point = (Agreement){s->old.pc,
                         s->now.pc,
                         s->last,
                         s->inlined,
                         .pushed = (int32_t)pushed,
                         differing(s, REGS_ALL & ~reg_bit(REG_STACK))};
    point->spent = spent_among(s, point->differs);
    point->differs &= ~point->spent;
    for (unsigned reg = 0; c->image->tables.count && reg < REG_COUNT; reg++)
        if (is_in_file(c, whole(s->old.regs[reg])) ||
            (point->spent >> reg & 1 && is_number(whole(s->old.regs[reg]))))
            point->addresses[reg] = s->old.regs[reg].id;
    return NULL;
}

static bool weaken(Agreement *known, const Agreement *seen)
{
    bool changes = seen->differs & ~known->differs || seen->spent & ~known->spent ||
                   known->holds_target & ~seen->holds_target ||
                   known->holds_entry & ~seen->holds_entry || seen->count > known->count ||
                   (known->skips_zero && !seen->skips_zero);
    known->differs |= seen->differs;
    known->spent |= seen->spent;
    known->holds_entry &= seen->holds_entry;
    known->holds_target &= seen->holds_target;
    known->count = MAX(known->count, seen->count);
    known->skips_zero &= seen->skips_zero;
    for (unsigned reg = 0; reg < REG_COUNT; reg++) {
        bool is_lost = known->addresses[reg] && known->addresses[reg] != seen->addresses[reg];
        known->addresses[reg] = is_lost ? 0 : known->addresses[reg];
        changes |= is_lost;
    }
    for (unsigned i = 0; known->count && i < MAX_SLOTS; i++) {
        changes |= (known->slots_hold[i] & ~seen->slots_hold[i]) != 0;
        known->slots_hold[i] &= seen->slots_hold[i];
    }
    return changes;
}

static uint64_t key_of(const Agreement *seen)
{
    return fingerprint(fingerprint(fingerprint(seen->old) + seen->now) + 2 * seen->inlined +
                       seen->is_at_join);
}

static const char *merge(CopyChecker *c, const Agreement *seen)
{
    size_t count = c->agreements.count;
    uint32_t index = VEC_INTERN(&c->agreements, &c->agreement_index, key_of(seen), *seen);
    Agreement *known = &c->agreements.items[index];
    REQUIRE(known->pushed == seen->pushed, "a stack that is unbalanced where paths rejoin");
    if ((index == count || weaken(known, seen)) && !known->is_queued) {
        known->is_queued = true;
        VEC_PUSH(&c->queue, index);
    }
    return NULL;
}

const char *agree(CopyChecker *c, const State *s, bool is_at_join)
{
    Agreement seen;
    CHECK(summarize(c, s, &seen));
    seen.is_at_join = is_at_join;
    return merge(c, &seen);
}

// The saved registers hold what they did at the call, as after any other.
const char *agree_on_return(CopyChecker *c, const State *s)
{
    Agreement seen;
    CHECK(summarize(c, s, &seen));
    const uint64_t *number = map_find(&c->agreement_index, key_of(&seen));
    REQUIRE(number && !s->owed && !s->is_red_zone_changed, "a wrong return address");
    memcpy(seen.addresses, c->agreements.items[*number - 1].addresses, sizeof seen.addresses);
    return merge(c, &seen);
}

// The unwinder gives back only the registers that callees save.
const char *agree_at_pad(CopyChecker *c, const State *s, uint64_t old, uint64_t now)
{
    Agreement seen;
    CHECK(summarize(c, s, &seen));
    seen.old = seen.last = old;
    seen.now = now;
    seen.pushed += lacks_frame(c, s->inlined) ? CALL_PUSH_BYTES : 0;
    seen.inlined = lacks_frame(c, s->inlined) ? inlined_call(c, s->inlined)->parent : s->inlined;
    seen.differs &= ~(REGS_CALLER_SAVED | REGS_FLAGS);
    seen.spent = 0;
    for (RegSet regs = REGS_CALLER_SAVED; regs; regs &= regs - 1)
        seen.addresses[__builtin_ctz(regs)] = 0;
    return merge(c, &seen);
}

static Value widened(Value entry)
{
    return entry.width == 4 ? sign_extended(entry) : entry;
}

// Whether the target is a constant plus the entry that was last looked up in a constant table.
static bool find_targets(const CopyChecker *c, const Lookup *lookup, uint64_t target,
                         Targets *targets)
{
    const ElfFile *elf = &c->verifier->elf;
    *targets =
        (Targets){lookup->start, target - whole(widened(lookup->entry)), lookup->entry.width};
    return lookup->limit && targets->width >= 4 && targets->width % lookup->scale == 0 &&
           (!targets->rest || is_in_file(c, targets->rest)) &&
           elf_is_constant(elf, lookup->start) &&
           elf_is_constant(elf, lookup->start + (lookup->limit - 1) * lookup->scale);
}

static RegSet registers_with(const Side *side, uint64_t id)
{
    RegSet regs = 0;
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        regs |= (RegSet)(whole(side->regs[reg]) == id) << reg;
    return regs;
}

static void note_held_values(const State *s, uint64_t old, uint64_t now, Agreement *seen)
{
    seen->holds_target = registers_with(&s->old, old);
    if (seen->old_targets.width == 4)
        seen->holds_entry = registers_with(&s->old, old - seen->old_targets.rest);
    if (seen->old_targets.width == 4 && seen->old_targets.rest == seen->new_targets.rest) {
        RegSet spent = (seen->holds_target & registers_with(&s->now, now)) |
                       (seen->holds_entry & registers_with(&s->now, now - seen->new_targets.rest));
        spent |= seen->differs & REGS_FLAGS;
        seen->spent |= spent;
        seen->differs &= ~spent;
    }
    for (const Slot *slot = s->slots; slot < s->slots + s->slot_count; slot++) {
        uint64_t index = (slot->address - stack_of(&s->now)) / WORD_BYTES;
        for (unsigned reg = 0; index < MAX_SLOTS && reg < REG_COUNT; reg++)
            if (same_value(slot->value, s->old.regs[reg]) ||
                same_value(slot->value, spent_twin(s->old.regs[reg])))
                seen->slots_hold[index] |= reg_bit((Reg)reg);
    }
}

const char *agree_at_table(CopyChecker *c, const State *s, uint64_t old, uint64_t now)
{
    const Lookup *theirs = &s->old.lookup;
    const Lookup *ours = &s->now.lookup;
    Agreement seen;
    CHECK(summarize(c, s, &seen));
    REQUIRE(find_targets(c, ours, now, &seen.new_targets), "a jump through no table");
    if (is_in_file(c, old - ours->index) && ours->scale == ours->entry.width)
        seen.old_targets = (Targets){.rest = old - ours->index};
    else
        REQUIRE(find_targets(c, theirs, old, &seen.old_targets) && theirs->index == ours->index &&
                    theirs->scale == ours->scale && theirs->entry.width == ours->entry.width,
                "a jump through the wrong table");
    const Fact *unequal = find_fact(s, FACT_UNEQUAL, whole(widened(ours->entry)));
    seen.skips_zero = unequal && unequal->number == 0;
    // An index that counts bytes is taken to be a whole number of entries, as the original needs.
    seen.count = (ours->limit - 1) * ours->scale / ours->entry.width + 1;
    seen.old = fingerprint(seen.old_targets.start) + seen.old_targets.rest;
    seen.now = fingerprint(seen.new_targets.start) + seen.new_targets.rest;
    note_held_values(s, old, now, &seen);
    return merge(c, &seen);
}

static uint64_t read_entry(const ElfFile *elf, const Targets *targets, uint64_t entry)
{
    Cursor in = elf_bytes_at(elf, targets->start + entry * targets->width);
    return (uint64_t)cursor_int(&in, targets->width);
}

// The loader relocates the original's pointers.
static uint64_t old_target(const CopyChecker *c, const Targets *targets, uint64_t entry)
{
    if (targets->width == WORD_BYTES)
        return targets->rest + c->base +
               program_pointer_at(c->program, targets->start + entry * WORD_BYTES);
    return targets->rest + (targets->width ? read_entry(&c->program->elf, targets, entry) : entry);
}

static void restore_registers(CopyChecker *c, const Agreement *point, State *s)
{
    for (unsigned reg = 0; reg < REGS_COUNT; reg++) {
        uint64_t known = reg < REG_COUNT ? point->addresses[reg] : 0;
        if (point->holds_target >> reg & 1)
            known = c->base + s->old.pc;
        if (point->holds_entry >> reg & 1)
            known = c->base + s->old.pc - point->old_targets.rest;
        s->old.regs[reg] = word_value(known ? known : fresh_id(c));
        s->now.regs[reg] = point->differs >> reg & 1 ? word_value(fresh_id(c))
                           : point->spent >> reg & 1 ? spent_twin(s->old.regs[reg])
                                                     : s->old.regs[reg];
    }
    move_stack(&s->now, -point->pushed);
    for (unsigned i = 0; i < MAX_SLOTS; i++)
        if (point->slots_hold[i])
            s->slots[s->slot_count++] = (Slot){stack_of(&s->now) + i * WORD_BYTES,
                                               s->old.regs[__builtin_ctz(point->slots_hold[i])]};
}

bool resume(CopyChecker *c, const Agreement *point, uint64_t entry, State *s)
{
    uint64_t ours = point->count ? read_entry(&c->verifier->elf, &point->new_targets, entry) : 0;
    if (point->skips_zero && !ours)
        return false;
    *s = (State){.old.pc = point->old,
                 .now.pc = point->now,
                 .last = point->last,
                 fresh_id(c),
                 .inlined = point->inlined};
    if (point->count) {
        s->old.pc = old_target(c, &point->old_targets, entry) - c->base;
        s->now.pc = point->new_targets.rest + ours - c->base;
    }
    restore_registers(c, point, s);
    return true;
}
