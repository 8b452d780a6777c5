// Where control leaves the copy, every register must agree, unless the code that it comes to is
// seen to overwrite it. Flags must agree where the file shows that they are passed.
#include "rewrite/verify/checker.h"

enum {
    SUMMARY_INSNS = 32
};

static const char *const changed_register = "a changed register where control leaves";

// Of the straight code at an address.
typedef struct {
    RegSet reads;  // before it writes them
    RegSet kills;  // before it reads them
} Summary;

static Summary summarize_code(CopyChecker *c, uint64_t address)
{
    uint64_t *known = map_at(&c->summaries, address);
    Summary summary = {(RegSet)*known, (RegSet)(*known >> 32)};
    RegSet writes = 0;
    Insn insn;
    for (int i = 0; !*known && i < SUMMARY_INSNS && decode_old(c, address, &insn); i++) {
        writes |= form_may_keep_flags(&insn.form) ? REGS_FLAGS : 0;
        summary.reads |= insn.form.reads & ~summary.kills & ~(writes & REGS_FLAGS);
        if (insn.form.flow > FLOW_NOP)
            break;
        summary.kills |= insn.form.kills & ~summary.reads;
        writes |= insn.form.writes;
        address = insn_end(&insn);
    }
    *known = summary.reads | reg_bit(REG_STACK) | (uint64_t)summary.kills << 32;
    return summary;
}

static bool returns_flags(const CopyChecker *c, uint64_t address)
{
    const Part *part = program_part_at(c->program, address);
    return part && part->marks & PART_RETURNS_FLAGS;
}

static bool is_mid_function(const CopyChecker *c, uint64_t address)
{
    const Part *part = program_part_at(c->program, address);
    return part && part->start != address && !(part->marks & PART_STUBS);
}

// Flags are taken not to cross a jump through a pointer or a table, unless its target reads them.
static const char *check_handover(CopyChecker *c, const State *s, uint64_t destination,
                                  bool is_direct)
{
    REQUIRE(!s->owed, "a load that the original does not make");
    REQUIRE(!lacks_frame(c, s->inlined) && !pushed_bytes(s),
            "a stack that is moved where control leaves");
    RegSet differs = differing(s, REGS_ALL);
    differs &= ~spent_among(s, differs);
    if (!differs || !is_in_file(c, destination))
        return differs & REGS_GENERAL ? changed_register : NULL;
    uint64_t address = destination - c->base;
    Summary summary = summarize_code(c, address);
    differs &= ~summary.kills;
    REQUIRE(!(differs & REGS_GENERAL), changed_register);
    if (!is_direct || (differs && !is_mid_function(c, address) && !returns_flags(c, address)))
        differs &= summary.reads;
    return differs ? "changed flags where control leaves" : NULL;
}

bool same_instruction(const CopyChecker *c, const Insn *old, const Insn *now)
{
    if (old->form.size != now->form.size)
        return false;
    if (!insn_has(old, INSN_PC_RELATIVE))
        return !old->target && memcmp(old->bytes, now->bytes, old->form.size) == 0;
    uint64_t target = insn_has(old, INSN_USES_MEMORY)
                          ? old->target
                          : output_pointer_to(c->verifier->output, old->target);
    size_t tail = old->form.displacement_at + 4U;
    return target == now->target &&
           memcmp(old->bytes, now->bytes, old->form.displacement_at) == 0 &&
           memcmp(old->bytes + tail, now->bytes + tail, old->form.size - tail) == 0;
}

// The value that the call or jump goes to.
static const char *read_target(CopyChecker *c, State *s, Side *side, const Insn *insn,
                               uint64_t *target)
{
    REQUIRE(!insn_has(insn, INSN_UNMOVABLE), "a changed instruction");
    Value value = word_value(c->base + insn->target);
    if (insn_has(insn, INSN_ODD_OPERAND) && !insn_has(insn, INSN_PC_RELATIVE))
        value.id = unknown_result(side, insn, word_value(s->memory));
    else if (insn->form.flow != FLOW_CALL)
        CHECK(read_operand(c, s, side, insn, &value));
    *target = whole(value);
    return NULL;
}

static bool go_to_one_place(CopyChecker *c, const State *s, uint64_t old, uint64_t now)
{
    return old == now || destination_of(c, s, old) == destination_of(c, s, now);
}

// An inlined callee's tail call, made as a call from its caller's frame. Leaves that one's in
// `call`.
static const char *reach_tail_call(CopyChecker *c, State *s, uint64_t target, Insn *call)
{
    bool is_there = false;
    uint16_t within = s->inlined;
    CHECK(approach_destination(c, s, destination_of(c, s, target), within, call, &is_there));
    uint64_t wanted = target;
    if (!is_there)
        CHECK(read_target(c, s, &s->old, call, &wanted));
    REQUIRE(s->inlined == within && go_to_one_place(c, s, wanted, target),
            "a call to the wrong place");
    leave_inlined(c, s, call);
    return NULL;
}

static const char *reach_call(CopyChecker *c, State *s, Origin origin, const Insn *now, Insn *old,
                              uint64_t *target)
{
    const InlinedCall *inside = s->inlined ? inlined_call(c, s->inlined) : NULL;
    if (inside && inside->site == origin.address && inside->parent == origin.inlined) {
        CHECK(read_target(c, s, &s->now, now, target));
        return reach_tail_call(c, s, *target, old);
    }
    uint64_t wanted = 0;
    CHECK(reach_origin(c, s, origin, old));
    REQUIRE(insn_is_call(old), "a call that the original does not make");
    CHECK(read_target(c, s, &s->now, now, target));
    CHECK(read_target(c, s, &s->old, old, &wanted));
    if (go_to_one_place(c, s, wanted, *target))
        return NULL;
    REQUIRE(!enter_inlined(c, s, old), "a call to the wrong place");
    return reach_tail_call(c, s, *target, old);
}

const char *check_call(CopyChecker *c, State *s, Origin origin, const Insn *now)
{
    Insn old;
    uint64_t target = 0;
    CHECK(reach_call(c, s, origin, now, &old, &target));
    CHECK(check_row(c, s, origin, now->address));
    CHECK(check_row(c, s, origin, insn_end(now) - 1));
    CHECK(check_handover(c, s, destination_of(c, s, target), true));
    if (c->has_handlers)
        CHECK(check_handler(c, s, &old, insn_end(now) - 1));
    forget_at_call(c, s);
    s->last = old.address;
    s->old.pc = insn_end(&old);
    return NULL;
}

const char *check_return(CopyChecker *c, const State *s)
{
    uint64_t function =
        s->inlined ? inlined_call(c, s->inlined)->callee : c->image->function->address;
    CHECK(check_handover(c, s, 0, true));
    return differing(s, REGS_FLAGS) & ~spent_among(s, REGS_FLAGS) && returns_flags(c, function)
               ? "changed flags where control leaves"
               : NULL;
}

static const char *check_jump(CopyChecker *c, State *s, uint64_t target)
{
    Insn old;
    bool is_there = false;
    uint64_t destination = destination_of(c, s, target);
    CHECK(approach_destination(c, s, destination, 0, &old, &is_there));
    uint64_t wanted = target;
    if (!is_there) {
        CHECK(read_target(c, s, &s->old, &old, &wanted));
        s->last = old.address;
    }
    REQUIRE(!s->is_red_zone_changed, "a changed red zone");
    if (go_to_one_place(c, s, wanted, target))
        return check_handover(c, s, destination,
                              !decode_old(c, s->last, &old) || old.form.flow != FLOW_JUMP_INDIRECT);
    REQUIRE(!s->owed && !is_in_file(c, target), "a jump to the wrong place");
    return agree_at_table(c, s, wanted, target);
}

const char *check_exit(CopyChecker *c, State *s)
{
    REQUIRE(!bitmap_has(&c->verifier->overwritten, s->now.pc), "a jump into overwritten code");
    return check_jump(c, s, c->base + s->now.pc);
}

const char *check_indirect_jump(CopyChecker *c, State *s, const Insn *now)
{
    uint64_t target = 0;
    CHECK(read_target(c, s, &s->now, now, &target));
    return check_jump(c, s, target);
}
