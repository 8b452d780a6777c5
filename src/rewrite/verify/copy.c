#include "rewrite/verify/checker.h"

CopyChecker *copy_checker_create(const Verifier *verifier)
{
    CopyChecker *c = xcalloc(1, sizeof *c);
    c->verifier = verifier;
    c->program = verifier->output->program;
    c->decoder = decoder_create();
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
    VEC_FREE(&c->pending);
    VEC_FREE(&c->tables_seen);
    VEC_FREE(&c->clones);
    for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++)
        VEC_FREE(&c->seen[kind]);
    free(c);
}

static const Fragment *fragment_at(const CopyChecker *c, uint64_t address)
{
    for (const Fragment *f = c->image->fragments; f < c->image->fragments + FRAGMENT_COUNT; f++)
        if (address - f->code.address < f->size)
            return f;
    return NULL;
}

static const CodeSpan *span_at(CopyChecker *c, const Fragment *fragment, uint32_t offset)
{
    const CodeSpan *first = fragment->spans.items;
    const CodeSpan *last = &VEC_LAST(&fragment->spans);
    if (c->span >= first && c->span <= last && c->span->offset <= offset) {
        for (const CodeSpan *near = c->span; near <= last && near < c->span + 2; near++)
            if (near == last || near[1].offset > offset)
                return c->span = near;
    }
    while (first < last) {
        const CodeSpan *middle = last - (last - first) / 2;
        if (middle->offset <= offset)
            first = middle;
        else
            last = middle - 1;
    }
    return c->span = first;
}

static bool same_instruction(const CopyChecker *c, const Insn *old, const Insn *now)
{
    if (old->form.flow == FLOW_CALL)
        return now->form.flow == FLOW_CALL &&
               (old->target == now->target || old->target == old_address_of(c, now->target));
    bool is_relative = insn_has(old, INSN_PC_RELATIVE);
    uint64_t target = old->target;
    if (is_relative && !insn_has(old, INSN_USES_MEMORY))
        target = output_pointer_to(c->verifier->output, target);
    size_t head = is_relative ? old->form.displacement_at : old->form.size;
    size_t tail = is_relative ? head + 4 : head;
    return old->form.size == now->form.size && target == now->target &&
           memcmp(old->bytes, now->bytes, head) == 0 &&
           memcmp(old->bytes + tail, now->bytes + tail, old->form.size - tail) == 0;
}

static const char *check_branch(CopyChecker *c, const Insn *old, const Insn *now, Pair *pair)
{
    bool inverted = now->form.condition != old->form.condition;
    if (now->form.flow != FLOW_BRANCH || insn_has(old, INSN_RIGID) != insn_has(now, INSN_RIGID) ||
        (inverted && now->form.condition != condition_inverse(old->form.condition)) ||
        (insn_has(old, INSN_RIGID) && memcmp(old->bytes, now->bytes, old->form.immediate_at) != 0))
        return "a changed branch";
    if (bitmap_has(&c->verifier->overwritten, old->target))
        return "an entry jump over a branch target";
    VEC_PUSH(&c->pending, {inverted ? insn_end(old) : old->target, now->target, pair->pushed,
                           .inlined = pair->inlined});
    pair->old = inverted ? old->target : insn_end(old);
    return NULL;
}

// An inlined callee that never looks at the stack may go without a place for its return address.
static bool stack_agrees(const Insn *old, const Pair *pair)
{
    bool uses_stack = (old->form.reads | old->form.writes) & reg_bit(REG_STACK);
    return pair->pushed == 0 || (pair->inlined && pair->pushed == -CALL_PUSH_BYTES && !uses_stack);
}

// Checks an instruction that stands for the original's `old`, and moves `pair->old` on.
static const char *check_original(CopyChecker *c, Role role, const Insn *old, const Insn *now,
                                  Pair *pair)
{
    pair->is_equal = false;
    if (role == ROLE_TABLE_JUMP || role == ROLE_LABEL_JUMP)
        return check_dispatch(c, role, old, now, *pair);
    if (!stack_agrees(old, pair))
        return "inserted code that leaves the stack moved";
    if (old->form.flow == FLOW_BRANCH)
        return check_branch(c, old, now, pair);
    // A jump through memory may have become a load and a jump.
    pair->old = insn_continues(old) ? insn_end(old) : old->address;
    if (role == ROLE_TABLE_LOAD)
        return check_table_load(c, old, now);
    if (role == ROLE_CALL_BEYOND)
        return check_call_beyond(c, old, now, pair);
    return same_instruction(c, old, now) ? check_handler(c, old, pair->inlined, now)
                                         : "a changed instruction";
}

// Notes a comparison with a function's address, which is loaded first or is a number.
static void watch_test(CopyChecker *c, const Insn *now, Pair *pair)
{
    const Output *output = c->verifier->output;
    uint64_t pointer = now->form.operation == DOES_ADDRESS   ? now->target
                       : now->form.operation == DOES_COMPARE ? (uint64_t)insn_immediate(now)
                                                             : 0;
    if (pointer && !output->counting) {
        // What the last test found is used before this one replaces it.
        Insn next;
        if (c->image->inlined.count)
            skip_into_calls(c, pair, 0, &next);
        uint64_t old = old_address_of(c, pointer);
        pair->callee = output_pointer_to(output, old) == pointer ? old : 0;
        pair->is_equal = false;
    }
    if (now->form.writes & REGS_FLAGS)
        pair->test = now->address;
}

static const char *check_inserted(CopyChecker *c, Role role, const Insn *now, Pair *pair)
{
    if (role == ROLE_GLUE || !insn_continues(now))
        return is_stepped_over(now) ? NULL : "a stray instruction";
    pair->pushed += insn_stack_growth(now);
    watch_test(c, now, pair);
    if (now->form.operation == DOES_MOVE && now->form.dst == REG_CALL_SCRATCH &&
        !c->verifier->output->counting) {
        // A return from an inlined call, if one is due, would forget the load.
        Insn next;
        skip_into_calls(c, pair, 0, &next);
        pair->load = now->address;
    }
    if (now->form.flow == FLOW_BRANCH) {
        Pair taken = *pair;
        taken.now = now->target;
        taken.is_equal = now->form.condition == IF_EQUAL;
        pair->is_equal = now->form.condition == IF_NOT_EQUAL;
        VEC_PUSH(&c->pending, taken);
    }
    return NULL;
}

// Sets `is_done` if nothing that follows needs checking from here.
static const char *check_instruction(CopyChecker *c, const Fragment *fragment, const Insn *now,
                                     Pair *pair, bool *is_done)
{
    uint32_t offset = (uint32_t)(now->address - fragment->code.address);
    const CodeSpan *span = span_at(c, fragment, offset);
    Role role = span->role;
    uint64_t origin =
        span_origin(c->image, span) + (role == ROLE_COPIED ? offset - span->offset : 0);
    const char *problem = check_row(c, origin, span->inlined, pair);
    *is_done = role == ROLE_TRAP || (!insn_continues(now) && now->form.flow != FLOW_JUMP);
    if (problem || now->form.flow == FLOW_NOP || role == ROLE_TRAP)
        return problem;
    if (role == ROLE_GLUE || role == ROLE_PROBE)
        return check_inserted(c, role, now, pair);
    if (role == ROLE_TAIL_CALL)
        return check_tail_call(c, now, pair);
    // Every path is checked up to here, where both sides are known to agree; the rest only once.
    bool *seen = &c->seen[fragment - c->image->fragments].items[offset];
    Insn old;
    problem = role == ROLE_CALL ? check_call(c, span, origin, now, pair)
                                : reach_origin(c, pair, origin, span->inlined, &old);
    if (!problem && role != ROLE_CALL && !*seen)
        problem = check_original(c, role, &old, now, pair);
    *is_done |= *seen;
    *seen = true;
    return problem;
}

static const char *follow(CopyChecker *c, Pair pair)
{
    const Fragment *fragment = fragment_at(c, pair.now);
    // A path that repeats without meeting a real instruction is an endless loop of jumps.
    uint64_t limit = 0;
    for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++)
        limit += c->image->fragments[kind].size;
    for (uint64_t steps = 0; steps <= 2 * limit; steps++) {
        if (!fragment)
            return check_exit(c, pair);
        c->where = pair.now;
        const uint8_t *bytes = c->verifier->elf.data + (pair.now - c->verifier->output->bias);
        Insn now;
        if (!decode(c->decoder, bytes, fragment->code.address + fragment->size - pair.now, pair.now,
                    &now))
            return "code that runs off its end";
        bool is_done = false;
        const char *problem = check_instruction(c, fragment, &now, &pair, &is_done);
        if (problem || is_done)
            return problem;
        pair.now = now.form.flow == FLOW_JUMP ? now.target : insn_end(&now);
        if (now.form.flow == FLOW_JUMP)
            fragment = fragment_at(c, pair.now);
    }
    Insn old;
    return skip_old(c, &pair, 0, &old) == OLD_ENDLESS ? NULL : "an endless loop";
}

const char *check_copy(CopyChecker *c, const Image *image, uint64_t *where)
{
    c->image = image;
    c->span = NULL;
    c->clone = NULL;
    c->equal_rows.old = NONE;
    unwinding_clear(&c->old);
    unwinding_clear(&c->now);
    index_tables(c);
    for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++)
        VEC_ZEROED(&c->seen[kind], image->fragments[kind].size);
    uint64_t old = image->function->address;
    uint64_t start = image->fragments[FRAGMENT_HOT].code.address;
    VEC_PUSH(&c->pending, {old, .now = start + image->entry});
    VEC_PUSH(&c->pending, {old, .now = start + image->outer_entry});
    const char *problem = NULL;
    while (c->pending.count && !problem)
        problem = follow(c, VEC_POP(&c->pending));
    c->pending.count = 0;
    *where = c->where;
    return problem;
}
