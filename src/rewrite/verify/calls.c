// Follows the original, through the calls that the copy has inlined or makes in another way.
#include "rewrite/verify/checker.h"

uint64_t old_address_of(const CopyChecker *c, uint64_t now)
{
    const uint64_t *old = map_find(&c->verifier->old_entries, now);
    return old ? *old : now;
}

static bool decode_old(CopyChecker *c, uint64_t address, uint64_t function, Insn *insn)
{
    if (!c->part || address < c->part->start || address >= c->part->end) {
        c->part = program_part_at(c->program, address);
        c->part_bytes = c->part ? elf_bytes_at(&c->program->elf, c->part->start).data : NULL;
    }
    return c->part && c->program->functions.items[c->part->function].address == function &&
           decode(c->decoder, c->part_bytes + (address - c->part->start), c->part->end - address,
                  address, insn);
}

static void return_to_caller(CopyChecker *c, Pair *pair, Insn *call)
{
    const InlinedCall *inlined = inlined_call(c, pair->inlined);
    elf_decode(&c->program->elf, c->decoder, inlined->site, call);
    *pair = (Pair){insn_end(call), pair->now, pair->pushed + CALL_PUSH_BYTES,
                   .inlined = inlined->parent};
}

OldState skip_old(CopyChecker *c, Pair *pair, uint64_t stop, Insn *insn)
{
    const Function *own = c->image->function;
    uint64_t limit = own->size + (c->image->inlined.count ? UINT16_MAX : 0);
    for (uint64_t steps = 0; steps <= limit; steps++) {
        uint64_t function = pair->inlined ? inlined_call(c, pair->inlined)->callee : own->address;
        if ((pair->old == stop && !pair->inlined) || !decode_old(c, pair->old, function, insn))
            return OLD_LEFT;
        if (pair->inlined && insn->form.flow == FLOW_RETURN)
            return_to_caller(c, pair, insn);
        else if (!is_stepped_over(insn))
            return OLD_AT_INSTRUCTION;
        else if (bitmap_has(&c->verifier->overwritten, insn->target))
            return OLD_OVERWRITTEN;
        else
            pair->old = insn->form.flow == FLOW_JUMP ? insn->target : insn_end(insn);
    }
    return OLD_ENDLESS;
}

static bool same_operand(const Program *program, const Insn *old, const Insn *test)
{
    uint64_t slot = program_slot_of(program, old);
    if (slot)
        return insn_has(test, INSN_PC_RELATIVE) && test->target == slot;
    if (!insn_has(old, INSN_USES_MEMORY))
        return !insn_has(test, INSN_USES_MEMORY) && test->form.reads & reg_bit(old->form.src);
    return old->form.base == test->form.base && old->form.index == test->form.index &&
           old->form.scale == test->form.scale && insn_displacement(old) == insn_displacement(test);
}

// Where the original's call or jump is known to go, or 0.
static uint64_t known_callee(CopyChecker *c, const Pair *pair, const Insn *old)
{
    Insn test;
    if (pair->is_equal && elf_decode(&c->verifier->elf, c->decoder, pair->test, &test) &&
        same_operand(c->program, old, &test))
        return pair->callee;
    return old->form.flow == FLOW_CALL ? old->target : 0;
}

static bool enter_callee(CopyChecker *c, Pair *pair, const Insn *call)
{
    uint64_t callee = insn_is_call(call) ? known_callee(c, pair, call) : 0;
    VEC_EACH (inlined, &c->image->inlined) {
        if (inlined->site == pair->old && inlined->parent == pair->inlined &&
            inlined->callee == callee) {
            *pair = (Pair){callee, pair->now, pair->pushed - CALL_PUSH_BYTES,
                           .inlined = (uint16_t)(inlined - c->image->inlined.items + 1)};
            return true;
        }
    }
    return false;
}

const char *reach_origin(CopyChecker *c, Pair *pair, uint64_t origin, uint16_t inlined, Insn *insn)
{
    for (size_t calls = 0; calls <= c->image->inlined.count; calls++) {
        if (skip_old(c, pair, 0, insn) != OLD_AT_INSTRUCTION)
            break;
        if (pair->old == origin && pair->inlined == inlined)
            return NULL;
        if (!enter_callee(c, pair, insn))
            break;
    }
    return "an instruction out of order";
}

OldState skip_into_calls(CopyChecker *c, Pair *pair, uint64_t stop, Insn *insn)
{
    OldState state = skip_old(c, pair, stop, insn);
    for (size_t calls = 0; calls < c->image->inlined.count && state == OLD_AT_INSTRUCTION &&
                           enter_callee(c, pair, insn);
         calls++)
        state = skip_old(c, pair, stop, insn);
    return state;
}

// Whether `now` goes where a direct call or jump to `target` would.
static bool goes_to(const CopyChecker *c, const Insn *now, uint64_t target)
{
    if (now->form.flow == FLOW_CALL)
        return now->target == target || old_address_of(c, now->target) == target;
    const Stub *stub = program_stub(c->program, target);
    return stub && stub->is_plain && insn_has(now, INSN_PC_RELATIVE) && now->target == stub->slot;
}

const char *check_call(CopyChecker *c, const CodeSpan *span, uint64_t origin, const Insn *now,
                       Pair *pair)
{
    Insn old;
    uint64_t target = 0;
    Pair start = *pair;
    bool is_own = !reach_origin(c, pair, origin, span->inlined, &old) && insn_is_call(&old) &&
                  goes_to(c, now, target = known_callee(c, pair, &old));
    if (is_own) {
        *pair = (Pair){insn_end(&old), pair->now, pair->pushed, .inlined = pair->inlined};
    } else {
        // An inlined callee's tail call, made from the frame of its caller.
        *pair = start;
        if (skip_into_calls(c, pair, 0, &old) != OLD_LEFT || !pair->inlined)
            return "a call that the original does not make";
        target = pair->old;
        return_to_caller(c, pair, &old);
    }
    if (!insn_is_call(now) || !goes_to(c, now, target) || pair->inlined != span->inlined ||
        pair->pushed)
        return "a call to the wrong place";
    return check_handler(c, &old, pair->inlined, now);
}

const char *check_call_beyond(CopyChecker *c, const Insn *old, const Insn *now, const Pair *pair)
{
    Insn load;
    bool agrees = old->form.flow == FLOW_CALL_INDIRECT && now->form.flow == FLOW_CALL_INDIRECT &&
                  now->form.src == REG_CALL_SCRATCH &&
                  elf_decode(&c->verifier->elf, c->decoder, pair->load, &load) &&
                  same_operand(c->program, old, &load);
    return agrees ? check_handler(c, old, pair->inlined, now) : "a call through the wrong pointer";
}

const char *check_tail_call(CopyChecker *c, const Insn *now, Pair *pair)
{
    Insn old;
    bool leaves = skip_into_calls(c, pair, 0, &old) == OLD_LEFT && !pair->inlined && !pair->pushed;
    return leaves && goes_to(c, now, pair->old) ? NULL : "a tail call to the wrong place";
}

const char *check_exit(CopyChecker *c, Pair pair)
{
    Insn old;
    uint64_t target = old_address_of(c, pair.now);
    OldState state = skip_into_calls(c, &pair, target, &old);
    bool agrees = state == OLD_LEFT
                      ? pair.old == target
                      : state == OLD_AT_INSTRUCTION && old.form.flow == FLOW_JUMP_INDIRECT &&
                            known_callee(c, &pair, &old) == target;
    if (!agrees || pair.pushed || pair.inlined)
        return "a jump to the wrong place";
    return bitmap_has(&c->verifier->overwritten, target) ? "a jump into overwritten code" : NULL;
}
