// Checks what an unwinder would see at an instruction of the copy.
#include "rewrite/verify/checker.h"

static bool rows_agree(CopyChecker *c, uint32_t old, uint32_t now, int64_t pushed)
{
    if (old == c->equal_rows.old && now == c->equal_rows.now && pushed == c->equal_rows.pushed)
        return true;
    const CfiRow *wanted = &c->old.cfi.rows.items[old];
    CfiRow shifted;
    if (pushed) {
        shifted = *wanted;
        wanted = &shifted;
        if (!fits_int32(pushed) || !cfi_shift_stack(&shifted, (int32_t)pushed))
            return false;
    }
    if (!cfi_row_equal(wanted, &c->now.cfi.rows.items[now]))
        return false;
    if (old != c->equal_rows.old)
        c->equal_rows.reads = regs_of_columns(cfi_columns_read(wanted)) & ~reg_bit(REG_STACK);
    c->equal_rows.old = old;
    c->equal_rows.now = now;
    c->equal_rows.pushed = pushed;
    return true;
}

static uint64_t row_address(const CopyChecker *c, Origin origin)
{
    return lacks_frame(c, origin.inlined) ? inlined_call(c, origin.inlined)->site : origin.address;
}

static bool holds(Range range, uint64_t address)
{
    return address - range.start < range.end - range.start;
}

// An implied frame must be the callee's but for its return address, which `now` becomes.
static const char *unwind_implied(CopyChecker *c, const State *s, uint64_t old, uint64_t *now)
{
    uint32_t old_row = unwinding_row(&c->old, old);
    uint32_t new_row = unwinding_row(&c->now, *now);
    REQUIRE(old_row != NONE && new_row != NONE, "code with no unwind row");
    const CfiRow *found = &c->now.cfi.rows.items[new_row];
    CfiRow wanted = c->old.cfi.rows.items[old_row];
    wanted.saved[DWARF_RETURN_ADDRESS] = found->saved[DWARF_RETURN_ADDRESS];
    int64_t distance = 0;
    REQUIRE(pushed_bytes(s) == -CALL_PUSH_BYTES && cfi_shift_stack(&wanted, -CALL_PUSH_BYTES) &&
                cfi_row_equal(&wanted, found) &&
                cfi_distance_from_pc(&found->saved[DWARF_RETURN_ADDRESS], &distance),
            "a wrong unwind row");
    REQUIRE(!c->verifier->allows_shadow_stack, "a frame that a shadow stack would lack");
    REQUIRE(!unwinding_handler(&c->now, *now).personality, "a lost or added exception handler");
    *now += (uint64_t)distance;
    const CodeSpan *span = span_before(c, *now);
    const InlinedCall *call = inlined_call(c, s->inlined);
    REQUIRE(span && span->role == ROLE_RETURN && span_origin(c->image, span) == call->site &&
                span->inlined == call->parent,
            "a wrong return address");
    return NULL;
}

static bool is_implied(const CopyChecker *c, uint16_t inlined)
{
    return frame_kind(&c->image->inlined, inlined) == FRAME_IMPLIED;
}

static const char *check_real_row(CopyChecker *c, const State *s, Origin origin, uint64_t now)
{
    // The caller's row leaves out the return address: in a leaf, and on the way to a tail call.
    bool is_callers = lacks_frame(c, origin.inlined) || origin.inlined != s->inlined;
    int64_t pushed = pushed_bytes(s) + (is_callers ? CALL_PUSH_BYTES : 0);
    uint64_t old = row_address(c, origin);
    if (!holds(c->equal_rows.new_range, now) || !holds(c->equal_rows.old_range, old) ||
        pushed != c->equal_rows.pushed) {
        bool is_described = c->image->fragments[FRAGMENT_HOT].runs.items[0].cie;
        uint32_t old_row = is_described ? unwinding_row(&c->old, old) : NONE;
        uint32_t new_row = unwinding_row(&c->now, now);
        if (old_row == NONE || new_row == NONE)
            return old_row == new_row ? NULL : "code with no unwind row";
        REQUIRE(rows_agree(c, old_row, new_row, pushed), "a wrong unwind row");
        c->equal_rows.old_range = c->old.found;
        c->equal_rows.new_range = c->now.found;
    }
    return differing(s, c->equal_rows.reads) ? "a changed register that an unwind row reads" : NULL;
}

const char *check_row(CopyChecker *c, const State *s, Origin origin, uint64_t now)
{
    if (!is_implied(c, origin.inlined))
        return check_real_row(c, s, origin, now);
    REQUIRE(origin.inlined == s->inlined, "an instruction out of order");
    CHECK(unwind_implied(c, s, origin.address, &now));
    CHECK(check_real_row(c, s, origin, now - MIN_CALL_BYTES));
    return check_real_row(c, s, origin, now - 1);
}

const char *check_rows_within(CopyChecker *c, const State *s, Origin origin, const Insn *now)
{
    for (uint64_t at = insn_end(now) - 1; at > now->address; at--) {
        if (holds(c->equal_rows.new_range, at) && holds(c->equal_rows.new_range, now->address))
            break;
        CHECK(check_row(c, s, origin, at));
    }
    return NULL;
}

const char *check_handler(CopyChecker *c, const State *s, const Insn *old, uint64_t now)
{
    Insn call;
    uint64_t key = insn_is_call(old) ? insn_end(old) - 1 : old->address;
    if (lacks_frame(c, s->inlined)) {
        REQUIRE(!unwinding_handler(&c->old, key).personality, "a lost personality routine");
        REQUIRE(elf_decode(&c->program->elf, c->decoder, inlined_call(c, s->inlined)->site, &call),
                "an instruction out of order");
        key = insn_end(&call) - 1;
    }
    if (is_implied(c, s->inlined)) {
        CHECK(unwind_implied(c, s, old->address, &now));
        now--;
    }
    Handler before = unwinding_handler(&c->old, key);
    Handler after = unwinding_handler(&c->now, now);
    REQUIRE(!before.personality || before.personality == after.personality,
            "a lost personality routine");
    REQUIRE(before.is_covered == after.is_covered && !before.pad == !after.pad,
            "a lost or added exception handler");
    if (!before.pad)
        return NULL;
    REQUIRE(lsda_same_action(before.lsda, before.action, after.lsda, after.action),
            "a changed exception handler");
    return agree_at_pad(c, s, before.pad, after.pad);
}

const char *check_borrowing(CopyChecker *c, const State *s, Origin origin, RegSet changed)
{
    int64_t pushed = pushed_bytes(s) + (lacks_frame(c, s->inlined) ? CALL_PUSH_BYTES : 0);
    changed &= REGS_GENERAL & ~REGS_CALLER_SAVED & ~reg_bit(REG_STACK);
    if (pushed >= 0 && pushed < PAGE_BYTES && !changed)
        return NULL;
    uint32_t index = unwinding_row(&c->old, row_address(c, origin));
    const CfiRow *row = index == NONE ? NULL : &c->old.cfi.rows.items[index];
    bool drops_return_address =
        pushed == -CALL_PUSH_BYTES && s->inlined && row && row_has_no_frame(row);
    REQUIRE(drops_return_address || (pushed >= 0 && pushed < PAGE_BYTES), "a lost stack pointer");
    for (; row && changed; changed &= changed - 1)
        REQUIRE(row->saved[arch_dwarf_column((Reg)__builtin_ctz(changed))].kind > RULE_SAME,
                "a changed register that an unwinder takes as it is");
    return NULL;
}
