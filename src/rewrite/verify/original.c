#include "rewrite/verify/checker.h"

static const char *const out_of_order = "an instruction out of order";
static const char *const endless = "an endless loop";

// Most instructions are copied as they are, and one decoding serves both sides.
bool is_old_twin(const CopyChecker *c, uint64_t address, const Insn *now, Insn *old)
{
    size_t at = address - c->old_code.base;
    if (now->target || at >= c->old_code.size || now->form.size > c->old_code.size - at)
        return false;
    *old = (Insn){address, 0, c->old_code.data + at, now->form};
    for (unsigned i = 0; i < now->form.size; i++)
        if (old->bytes[i] != now->bytes[i])
            return false;
    return true;
}

bool decode_old(CopyChecker *c, uint64_t address, Insn *insn)
{
    Cursor *code = &c->old_code;
    if (address - code->base >= code->size) {
        const Range *range = program_code_at(c->program, address);
        if (!range)
            return false;
        *code = elf_bytes_at(&c->program->elf, range->start);
        code->size = MIN(code->size, range->end - range->start);
    }
    size_t at = MIN(address - code->base, code->size);
    return decode(c->decoder, code->data + at, code->size - at, address, insn);
}

// The slot that a linker stub there does nothing but jump through, or 0.
static uint64_t slot_behind(CopyChecker *c, uint64_t address)
{
    Insn insn;
    bool jumps = program_stub(c->program, address) && decode_old(c, address, &insn) &&
                 (!insn_has(&insn, INSN_LANDING) || decode_old(c, insn_end(&insn), &insn)) &&
                 insn.form.flow == FLOW_JUMP_INDIRECT && !insn_has(&insn, INSN_ODD_OPERAND);
    return jumps ? insn.target : 0;
}

// A copy's entry counts as its function's.
static uint64_t as_old_address(const CopyChecker *c, uint64_t id)
{
    const uint64_t *old = id - c->base >= c->verifier->output->code.start && is_in_file(c, id)
                              ? map_find(&c->verifier->old_entries, id - c->base)
                              : NULL;
    return old ? c->base + *old : id;
}

uint64_t destination_of(CopyChecker *c, const State *s, uint64_t id)
{
    uint64_t slot = id - c->base - c->stubs.start < c->stubs.end - c->stubs.start
                        ? slot_behind(c, id - c->base)
                        : 0;
    if (slot)
        id = loaded(s, c->base + slot, WORD_BYTES).id;
    const Fact *equal = find_fact(s, FACT_EQUAL, id);
    return as_old_address(c, equal ? equal->number : id);
}

// The inlined call that this instruction makes, or 0.
static uint16_t find_inlined(CopyChecker *c, State *s, const Insn *call)
{
    uint64_t owed = s->owed;
    Value target = word_value(c->base + call->target);
    if (call->form.flow == FLOW_CALL_INDIRECT && read_operand(c, s, &s->old, call, &target))
        return 0;
    uint64_t callee = destination_of(c, s, whole(target)) - c->base;
    VEC_EACH (each, &c->image->inlined)
        if (each->site == call->address && each->parent == s->inlined && each->callee == callee)
            return (uint16_t)(each - c->image->inlined.items + 1);
    s->owed = owed;
    return 0;
}

// Old code may return there too, so it is checked as after any call.
static const char *check_return_address(CopyChecker *c, const State *s, const Insn *call,
                                        uint16_t inlined)
{
    uint64_t address = 0;
    for (const Slot *slot = s->slots; slot < s->slots + s->slot_count; slot++)
        address = slot->address == stack_of(&s->now) ? whole(slot->value) - c->base : address;
    uint64_t *known = &c->return_addresses.items[inlined - 1];
    REQUIRE(pushed_bytes(s) == CALL_PUSH_BYTES && fragment_at(c, address) &&
                (!*known || *known == address),
            "a wrong return address");
    REQUIRE(!c->verifier->allows_shadow_stack || has_no_shadow_stack(s),
            "a frame that a shadow stack would lack");
    *known = address;
    State after = *s;
    move_stack(&after.now, CALL_PUSH_BYTES);
    CHECK(check_row(c, &after, (Origin){call->address, s->inlined}, address - 1));
    CHECK(check_row(c, &after, (Origin){call->address, s->inlined}, address - MIN_CALL_BYTES));
    CHECK(check_handler(c, &after, call, address - 1));
    forget_at_call(c, &after);
    after.last = call->address;
    after.old.pc = insn_end(call);
    after.now.pc = address;
    return agree(c, &after, false);
}

const char *enter_inlined(CopyChecker *c, State *s, const Insn *call)
{
    uint16_t inlined = c->image->inlined.count && insn_is_call(call) ? find_inlined(c, s, call) : 0;
    REQUIRE(inlined && !lacks_frame(c, s->inlined), out_of_order);
    if (!lacks_frame(c, inlined)) {
        CHECK(check_return_address(c, s, call, inlined));
        s->slot_count = 0;
    }
    renew(c, s, spent_among(s, REGS_ALL));
    move_stack(&s->old, -CALL_PUSH_BYTES);
    s->is_red_zone_changed = false;
    s->inlined = inlined;
    s->last = s->old.pc = inlined_call(c, inlined)->callee;
    return NULL;
}

void leave_inlined(CopyChecker *c, State *s, Insn *call)
{
    const InlinedCall *inlined = inlined_call(c, s->inlined);
    decode_old(c, inlined->site, call);
    move_stack(&s->old, CALL_PUSH_BYTES);
    s->returned = inlined->frame == FRAME_REAL ? s->inlined : 0;
    s->inlined = inlined->parent;
    s->last = call->address;
    s->old.pc = insn_end(call);
}

static bool is_skipped(const Insn *insn)
{
    return insn->form.flow == FLOW_NOP || insn->form.flow == FLOW_JUMP;
}

static uint64_t address_after(const Insn *insn)
{
    return insn->form.flow == FLOW_JUMP ? insn->target : insn_end(insn);
}

static bool is_inlined_return(const CopyChecker *c, const State *s, const Insn *insn)
{
    if (insn->form.flow != FLOW_RETURN || !s->inlined || insn->form.immediate_size)
        return false;
    const Function *owner = program_function_at(c->program, insn->address);
    return owner && owner->address == inlined_call(c, s->inlined)->callee;
}

// Runs an instruction that the copy need have nothing for.
static const char *pass_over(CopyChecker *c, State *s, Insn *insn)
{
    if (is_inlined_return(c, s, insn)) {
        leave_inlined(c, s, insn);
        return NULL;
    }
    if (!is_skipped(insn))
        return form_is_pure(&insn->form) ? run_old_alone(c, s, insn) : enter_inlined(c, s, insn);
    REQUIRE(!bitmap_has(&c->verifier->overwritten, insn->target),
            "an entry jump over a branch target");
    s->last = insn->address;
    s->old.pc = address_after(insn);
    return NULL;
}

static uint64_t step_limit(const CopyChecker *c)
{
    return c->image->function->size + (c->image->inlined.count ? UINT16_MAX : PAGE_BYTES);
}

const char *reach_origin(CopyChecker *c, State *s, Origin origin, Insn *insn)
{
    for (uint64_t steps = step_limit(c); steps && decode_old(c, s->old.pc, insn); steps--) {
        if (s->old.pc == origin.address && s->inlined == origin.inlined)
            return NULL;
        CHECK(pass_over(c, s, insn));
    }
    return out_of_order;
}

static bool is_beside(const State *s, Origin origin)
{
    return s->inlined == origin.inlined &&
           (s->old.pc == origin.address || s->last == origin.address);
}

static bool is_ahead(CopyChecker *c, uint64_t address, uint64_t origin)
{
    Insn insn;
    for (uint64_t steps = step_limit(c); steps && address != origin; steps--) {
        if (!decode_old(c, address, &insn) || !is_skipped(&insn))
            return false;
        address = address_after(&insn);
    }
    return address == origin;
}

static bool have_one_frame(CopyChecker *c, uint64_t a, uint64_t b)
{
    uint32_t first = unwinding_row(&c->old, a);
    uint32_t second = unwinding_row(&c->old, b);
    const CfiRow *rows = c->old.cfi.rows.items;
    return first == NONE || second == NONE ? first == second
                                           : rule_equal(&rows[first].cfa, &rows[second].cfa);
}

const char *approach_origin(CopyChecker *c, State *s, Origin origin)
{
    if (is_beside(s, origin))
        return NULL;
    Insn insn;
    if (s->inlined == origin.inlined && is_ahead(c, s->old.pc, origin.address))
        return reach_origin(c, s, origin, &insn);
    const char *problem = out_of_order;
    if (c->image->inlined.count) {
        State trial = *s;
        problem = NULL;
        for (uint64_t steps = step_limit(c); !problem && !is_beside(&trial, origin); steps--)
            problem = steps && decode_old(c, trial.old.pc, &insn) ? pass_over(c, &trial, &insn)
                                                                  : out_of_order;
        if (!problem)
            *s = trial;
    }
    if (problem != out_of_order)
        return problem;
    // What is left is on the way to a tail call, or is shared by the jumps through one table.
    if (s->inlined != origin.inlined)
        return s->inlined && inlined_call(c, s->inlined)->site == origin.address &&
                       inlined_call(c, s->inlined)->parent == origin.inlined
                   ? NULL
                   : out_of_order;
    return have_one_frame(c, origin.address, s->last) ? NULL : out_of_order;
}

const char *approach_destination(CopyChecker *c, State *s, uint64_t destination, uint16_t within,
                                 Insn *insn, bool *is_there)
{
    for (uint64_t steps = step_limit(c); steps; steps--) {
        bool is_level = within ? s->inlined == within : !lacks_frame(c, s->inlined);
        *is_there = is_level && destination_of(c, s, c->base + s->old.pc) == destination;
        if (*is_there)
            return NULL;
        REQUIRE(decode_old(c, s->old.pc, insn), "a jump to the wrong place");
        if (insn->form.flow == FLOW_JUMP_INDIRECT)
            return NULL;
        const char *problem = pass_over(c, s, insn);
        if (problem)
            return problem == out_of_order ? "a jump to the wrong place" : problem;
    }
    return endless;
}

bool loops_for_ever(CopyChecker *c, State *s)
{
    Insn insn;
    bool is_there = false;
    return approach_destination(c, s, fresh_id(c), 0, &insn, &is_there) == endless;
}
