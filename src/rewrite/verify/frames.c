// Checks what the unwinder would see at an instruction of the copy.
#include "rewrite/verify/checker.h"

static int inlining_depth(const CopyChecker *c, uint16_t inlined)
{
    int depth = 0;
    for (; inlined; inlined = inlined_call(c, inlined)->parent)
        depth++;
    return depth;
}

// The original's row, for one frame that holds all the inlined calls around it.
static bool expected_row(CopyChecker *c, uint32_t old, uint16_t inlined, CfiRow *row)
{
    *row = c->old.cfi.rows.items[old];
    for (; inlined; inlined = inlined_call(c, inlined)->parent) {
        uint32_t at_call = unwinding_row(&c->old, inlined_call(c, inlined)->site);
        if (at_call == NONE)
            return false;
        CfiRow both = c->old.cfi.rows.items[at_call];
        if (!cfi_absorb_callee(&both, row))
            return false;
        *row = both;
    }
    return true;
}

const char *check_row(CopyChecker *c, uint64_t origin, uint16_t inlined, const Pair *pair)
{
    uint32_t old = c->image->cie ? unwinding_row(&c->old, origin) : NONE;
    uint32_t now = unwinding_row(&c->now, pair->now);
    if (old == NONE || now == NONE)
        return old == now ? NULL : "code with no unwind row";
    // The original enters and leaves inlined calls only when it next has an instruction to match.
    int32_t pushed = pair->pushed + CALL_PUSH_BYTES * (inlining_depth(c, pair->inlined) -
                                                       inlining_depth(c, inlined));
    if (old == c->equal_rows.old && now == c->equal_rows.now && pushed == c->equal_rows.pushed &&
        inlined == c->equal_rows.inlined)
        return NULL;
    c->equal_rows.old = old;
    c->equal_rows.now = now;
    c->equal_rows.pushed = pushed;
    c->equal_rows.inlined = inlined;
    CfiRow wanted;
    bool agrees = expected_row(c, old, inlined, &wanted) &&
                  (!pushed || cfi_shift_stack(&wanted, pushed)) &&
                  cfi_row_equal(&wanted, &c->now.cfi.rows.items[now]);
    return agrees ? NULL : "a wrong unwind row";
}

static uint64_t handler_key(const Insn *insn)
{
    return insn_is_call(insn) ? insn_end(insn) - 1 : insn->address;
}

const char *check_handler(CopyChecker *c, const Insn *old, uint16_t inlined, const Insn *now)
{
    if (!c->image->fragments[FRAGMENT_HOT].runs.items->lsda.address && !insn_is_call(old))
        return NULL;
    // An exception passes through inlined callees to the outermost call.
    Insn outermost = *old;
    for (; inlined; inlined = inlined_call(c, inlined)->parent) {
        if (unwinding_handler(&c->old, handler_key(&outermost)).lsda)
            return "an inlined exception handler";
        elf_decode(&c->program->elf, c->decoder, inlined_call(c, inlined)->site, &outermost);
    }
    Handler before = unwinding_handler(&c->old, handler_key(&outermost));
    Handler after = unwinding_handler(&c->now, handler_key(now));
    if (before.is_covered != after.is_covered || !before.pad != !after.pad)
        return "a lost or added exception handler";
    if (!before.pad)
        return NULL;
    if (c->pending.count == 0 || VEC_LAST(&c->pending).now != after.pad ||
        VEC_LAST(&c->pending).old != before.pad)
        VEC_PUSH(&c->pending, {before.pad, .now = after.pad});
    bool same = before.personality == after.personality &&
                lsda_same_action(before.lsda, before.action, after.lsda, after.action);
    return same ? NULL : "a changed exception handler";
}
