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

const char *check_row(CopyChecker *c, const State *s, Origin origin, uint64_t now)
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
