// Walks the copy's instructions, path by path.
#include "rewrite/verify/checker.h"

enum {
    // Real code is left fewer than three times from each agreed point.
    STEPS_PER_BYTE = 256,
};

CopyChecker *copy_checker_create(const Verifier *verifier)
{
    CopyChecker *c = xcalloc(1, sizeof *c);
    c->verifier = verifier;
    c->program = verifier->output->program;
    c->decoder = decoder_create();
    c->base = elf_is_position_independent(&c->program->elf) ? fingerprint(0) : 0;
    if (c->program->stubs.count)
        c->stubs =
            (Range){c->program->stubs.items[0].address, VEC_LAST(&c->program->stubs).address + 1};
    c->old = (Unwinding){.elf = &c->program->elf, .frames = &c->program->frames};
    c->now = (Unwinding){.elf = &verifier->elf, .frames = &verifier->frames};
    return c;
}

void copy_checker_destroy(CopyChecker *c)
{
    if (!c)
        return;
    decoder_destroy(c->decoder);
    unwinding_deinit(&c->old);
    unwinding_deinit(&c->now);
    map_deinit(&c->summaries);
    map_deinit(&c->agreement_index);
    VEC_FREE(&c->pending);
    VEC_FREE(&c->agreements);
    VEC_FREE(&c->queue);
    VEC_FREE(&c->return_addresses);
    free(c);
}

// The path goes on where the branch is not taken, and the other way waits.
static State *fork_path(CopyChecker *c, const State *s, const Insn *now)
{
    VEC_RESERVE(&c->pending, c->pending.count + 1);
    State *taken = &c->pending.items[c->pending.count++];
    *taken = *s;
    taken->now.pc = now->target;
    return taken;
}

static const char *run_unpaired(CopyChecker *c, State *s, Origin origin, const Insn *now)
{
    if (now->form.flow == FLOW_BRANCH) {
        REQUIRE(!insn_has(now, INSN_RIGID | INSN_UNMOVABLE), "a stray instruction");
        if (rules_out(&s->now, condition_inverse(now->form.condition)))
            s->now.pc = now->target;
        if (rules_out(&s->now, now->form.condition) || s->now.pc == now->target)
            return NULL;
        State *taken = fork_path(c, s, now);
        learn_condition(taken, &taken->now, now->form.condition);
        learn_condition(s, &s->now, condition_inverse(now->form.condition));
        return NULL;
    }
    RegSet changed = now->form.writes & REGS_GENERAL;
    changed &= ~differing(s, changed);
    CHECK(run_inserted(c, s, now));
    return check_borrowing(c, s, origin, changed);
}

// With equal inputs it gives equal results, so they are worked out once.
static void run_on_both(CopyChecker *c, State *s, const Insn *insn)
{
    const Form *form = &insn->form;
    RegSet stale = differing(s, form->writes & ~form->kills);
    RegSet spent = spent_among(s, stale);
    if ((c->image->tables.count || form->dst == REG_ROUNDS) && form->operation) {
        Value source = form->src == REG_NONE
                           ? loaded(s, operand_address(&s->old, insn, c->base), form->width)
                           : narrowed(s->old.regs[form->src], form->width);
        evaluate(s, &s->old, insn, source, c->base, fresh_id(c));
    } else {
        write_unknown(&s->old, form, fresh_id(c));
    }
    for (RegSet regs = form->writes & ~stale; regs; regs &= regs - 1)
        s->now.regs[__builtin_ctz(regs)] = s->old.regs[__builtin_ctz(regs)];
    for (; stale; stale &= stale - 1) {
        unsigned reg = (unsigned)__builtin_ctz(stale);
        s->now.regs[reg] =
            spent >> reg & 1 ? spent_twin(s->old.regs[reg]) : word_value(fresh_id(c));
    }
    if (form->writes & REGS_FLAGS)
        s->now.compared.value.width = 0;
}

// Code that was put ahead of a call may wait only behind what loads that call's arguments.
static const char *check_nothing_waits(const State *s, const Insn *insn)
{
    if (insn_has(insn, INSN_INTEGER) && !insn_has(insn, INSN_WRITES_MEMORY) &&
        !(insn->form.writes & reg_bit(REG_STACK)))
        return NULL;
    REQUIRE(!s->owed, "a load that the original does not make");
    return s->is_red_zone_changed ? "a changed red zone" : NULL;
}

static const char *run_branch(CopyChecker *c, State *s, const Insn *old, const Insn *now)
{
    bool inverted = now->form.condition != old->form.condition;
    REQUIRE(now->form.flow == FLOW_BRANCH && !insn_has(now, INSN_UNMOVABLE) &&
                (insn_has(old, INSN_RIGID) || insn_has(now, INSN_RIGID)
                     ? old->form.size == now->form.size &&
                           memcmp(old->bytes, now->bytes, old->form.immediate_at) == 0
                     : !inverted || now->form.condition == condition_inverse(old->form.condition)),
            "a changed branch");
    REQUIRE(!differing(s, old->form.reads), "a branch on changed flags");
    REQUIRE(!bitmap_has(&c->verifier->overwritten, old->target),
            "an entry jump over a branch target");
    run_on_both(c, s, old);
    State *taken = fork_path(c, s, now);
    (inverted ? s : taken)->old.pc = old->target;
    if (c->image->tables.count && !insn_has(old, INSN_RIGID)) {
        learn_condition(taken, &taken->old, now->form.condition);
        learn_condition(s, &s->old, condition_inverse(now->form.condition));
    }
    return NULL;
}

static bool repeats_comparison(const Form *form)
{
    return form_may_keep_flags(form) && form->reads & REGS_FLAGS &&
           form->writes & reg_bit(REG_ROUNDS);
}

static bool has_rounds_to_go(const State *s)
{
    return whole(s->old.regs[REG_ROUNDS]) - 1 < INT32_MAX;
}

static const char *run_pair(CopyChecker *c, State *s, Origin origin, const Insn *old,
                            const Insn *now, bool is_twin)
{
    CHECK(check_nothing_waits(s, old));
    s->last = old->address;
    s->old.pc = insn_end(old);
    if (old->form.flow == FLOW_BRANCH)
        return run_branch(c, s, old, now);
    bool is_same = is_twin || same_instruction(c, old, now);
    if (c->has_handlers && !form_is_pure(&old->form))
        CHECK(check_handler(c, s, old, now->address));
    if (repeats_comparison(&old->form))
        renew(c, s, has_rounds_to_go(s) ? REGS_FLAGS : spent_among(s, REGS_FLAGS));
    if (!is_same || differing(s, old->form.reads)) {
        const char *problem =
            is_same ? "an instruction that reads a changed register" : "a changed instruction";
        REQUIRE(insn_has(now, INSN_INTEGER) && insn_has(old, INSN_INTEGER) &&
                    !insn_has(old, INSN_WRITES_MEMORY),
                problem);
        CHECK(run_unpaired(c, s, origin, now));
        CHECK(run_old_alone(c, s, old));
        return s->owed ? problem : NULL;
    }
    if (old->form.flow == FLOW_RETURN)
        return check_return(c, s);
    run_on_both(c, s, now);
    if (insn_has(old, INSN_WRITES_MEMORY)) {
        s->memory = fresh_id(c);
        s->slot_count = 0;
    }
    if (old->form.flow == FLOW_STOP)
        renew(c, s, REGS_FLAGS);
    return NULL;
}

// At a join the path is handed over, unless inserted code has left something for a call.
static bool should_agree(const State *s)
{
    return s->has_passed_join && !s->owed && !s->is_red_zone_changed;
}

// Sets `is_done` if the path ends here.
static const char *run_paired(CopyChecker *c, State *s, Origin origin, const Insn *now,
                              bool *is_done)
{
    s->unpaired = 0;
    if (insn_is_call(now)) {
        s->now.pc = insn_end(now);
        CHECK(check_call(c, s, origin, now));
        *is_done = should_agree(s) && !s->returned;
        return *is_done ? agree(c, s, false) : NULL;
    }
    Insn old;
    bool is_twin = s->old.pc == origin.address && s->inlined == origin.inlined &&
                   is_old_twin(c, origin.address, now, &old);
    if (!is_twin)
        CHECK(reach_origin(c, s, origin, &old));
    s->returned = 0;
    *is_done = should_agree(s) || now->form.flow == FLOW_RETURN;
    if (should_agree(s))
        return agree(c, s, true);
    CHECK(check_row(c, s, origin, now->address));
    s->now.pc = insn_end(now);
    return run_pair(c, s, origin, &old, now, is_twin);
}

static const char *run_instruction(CopyChecker *c, State *s, const CodeSpan *span, Origin origin,
                                   const Insn *now, bool *is_done)
{
    Flow flow = now->form.flow;
    bool is_idle = flow == FLOW_NOP || (flow == FLOW_JUMP && !insn_has(now, INSN_UNMOVABLE));
    if (span->role < ROLE_GLUE && !is_idle && flow != FLOW_JUMP_INDIRECT)
        return run_paired(c, s, origin, now, is_done);
    s->unpaired++;
    CHECK(approach_origin(c, s, origin));
    *is_done = should_agree(s) && pushed_bytes(s) <= 0 && !s->returned && !is_idle;
    if (*is_done)
        return agree(c, s, true);
    CHECK(check_row(c, s, origin, now->address));
    // It may stand for several.
    if (now->form.operation == DOES_MASK)
        CHECK(check_rows_within(c, s, origin, now));
    s->now.pc = flow == FLOW_JUMP ? now->target : insn_end(now);
    *is_done = flow == FLOW_JUMP_INDIRECT;
    if (*is_done)
        return check_indirect_jump(c, s, now);
    return is_idle ? NULL : run_unpaired(c, s, origin, now);
}

// An inlined callee may end by running into its host's entry, as it does when it lies before it.
static bool has_left(const CopyChecker *c, const State *s)
{
    return s->inlined && !lacks_frame(c, s->inlined) && s->now.pc == image_entry(c->image);
}

static bool decode_new(const CopyChecker *c, const Fragment *fragment, const CodeSpan *span,
                       uint64_t pc, Insn *insn)
{
    const uint8_t *bytes = c->verifier->elf.data + (pc - c->verifier->output->bias);
    size_t size = fragment->code.address + fragment->size - pc;
    return (span->role == ROLE_PROBE && decode_stack_hash(bytes, size, pc, insn)) ||
           decode(c->decoder, bytes, size, pc, insn);
}

// `is_at_join` if it starts from the point that was agreed for its first instruction.
static const char *follow(CopyChecker *c, State *s, bool is_at_join)
{
    const Image *image = c->image;
    uint64_t size = image->fragments[FRAGMENT_HOT].size + image->fragments[FRAGMENT_COLD].size;
    for (bool is_done = false; !is_done; is_at_join = false) {
        uint64_t pc = s->now.pc;
        const Fragment *fragment = fragment_at(c, pc);
        if (!fragment || has_left(c, s))
            return check_exit(c, s);
        if (s->returned && pc == c->return_addresses.items[s->returned - 1])
            return agree_on_return(c, s);
        c->where = pc;
        if (s->unpaired > size)
            return loops_for_ever(c, s) ? NULL : "an endless loop";
        REQUIRE(c->steps_left-- > 0, "too many paths");
        uint32_t offset = (uint32_t)(pc - fragment->code.address);
        const CodeSpan *span = fragment_span_at(c, fragment, offset);
        Insn now;
        REQUIRE(decode_new(c, fragment, span, pc, &now), "bytes that are no instruction");
        Origin origin = {span_origin(image, span) +
                             (span->role == ROLE_COPIED ? offset - span->offset : 0),
                         span->inlined};
        s->has_passed_join |= span->is_join && span->offset == offset && !is_at_join;
        CHECK(run_instruction(c, s, span, origin, &now, &is_done));
    }
    return NULL;
}

static const char *follow_all(CopyChecker *c, State *s, bool is_at_join)
{
    CHECK(follow(c, s, is_at_join));
    while (c->pending.count) {
        *s = VEC_POP(&c->pending);
        CHECK(follow(c, s, false));
    }
    return NULL;
}

static const char *follow_from_points(CopyChecker *c, State *s)
{
    for (size_t next = 0; next < c->queue.count; next++) {
        c->agreements.items[c->queue.items[next]].is_queued = false;
        const Agreement point = c->agreements.items[c->queue.items[next]];
        for (uint64_t entry = 0; entry < MAX(point.count, 1); entry++)
            if (resume(c, &point, entry, s))
                CHECK(follow_all(c, s, point.is_at_join));
    }
    return NULL;
}

// On either side.
static bool has_personality(CopyChecker *c)
{
    const Image *image = c->image;
    bool any = image->inlined.count > 0;
    EACH_PART (part, c->program, image->function)
        any |= unwinding_handler(&c->old, part->start).personality != 0;
    for (const Fragment *f = image->fragments; f < image->fragments + FRAGMENT_COUNT; f++)
        any |= f->size && unwinding_handler(&c->now, f->code.address).personality;
    return any;
}

static void start_image(CopyChecker *c, const Image *image)
{
    c->image = image;
    c->span = NULL;
    c->equal_rows.old = NONE;
    c->equal_rows.new_range = (Range){0};
    c->fresh = image->function->address << 20;
    c->pending.count = c->agreements.count = c->queue.count = 0;
    map_deinit(&c->agreement_index);
    unwinding_clear(&c->old);
    unwinding_clear(&c->now);
    c->has_handlers = has_personality(c);
    VEC_ZEROED(&c->return_addresses, image->inlined.count);
    c->steps_left =
        PAGE_BYTES + image->fragments[FRAGMENT_HOT].size + image->fragments[FRAGMENT_COLD].size;
    VEC_EACH (table, &image->tables)
        c->steps_left += table->count;
    c->steps_left *= STEPS_PER_BYTE;
}

const char *check_copy(CopyChecker *c, const Image *image, uint64_t *where)
{
    start_image(c, image);
    uint64_t start = image->fragments[FRAGMENT_HOT].code.address;
    State s;
    const char *problem = check_start(c);
    for (int outer = 0; !problem && outer <= (image->outer_entry != image->entry); outer++) {
        resume(c,
               &(Agreement){image->function->address,
                            .now = start + (outer ? image->outer_entry : image->entry)},
               0, &s);
        problem = follow_all(c, &s, false);
    }
    if (!problem)
        problem = follow_from_points(c, &s);
    *where = c->where;
    return problem;
}
