// Probes find their counters through a pointer that the runtime sets as it starts. Old code comes
// in by a copy's outer entry, so that must start the runtime first.
#include "elf/decode.h"
#include "rewrite/verify/checker.h"

// Passes over what makes room on the stack, or saves the flags there.
static bool decode_next(const CopyChecker *c, uint64_t address, Insn *insn)
{
    for (; elf_decode(&c->verifier->elf, c->decoder, address, insn); address = insn_end(insn))
        if (insn->form.operation != DOES_PUSH_FLAGS &&
            (insn->form.operation != DOES_ADDRESS || insn->form.dst != REG_STACK))
            return true;
    return false;
}

static bool tests_started(const CopyChecker *c, const Insn *insn)
{
    const Form *form = &insn->form;
    return form->operation == DOES_COMPARE && form->width == 2 && insn_immediate(insn) == 0 &&
           insn_has(insn, INSN_PC_RELATIVE) && insn->target == c->verifier->output->bss.start;
}

const char *check_start(CopyChecker *c)
{
    static const char problem[] = "an entry that does not start the runtime";
    const Output *output = c->verifier->output;
    if (!output->counting)
        return NULL;
    c->where = c->image->fragments[FRAGMENT_HOT].code.address + c->image->outer_entry;
    Insn insn;
    REQUIRE(decode_next(c, c->where, &insn) && tests_started(c, &insn), problem);
    REQUIRE(decode_next(c, insn_end(&insn), &insn) && insn.form.flow == FLOW_BRANCH &&
                insn.form.condition == IF_EQUAL,
            problem);
    REQUIRE(decode_next(c, insn.target, &insn) && insn.form.flow == FLOW_CALL &&
                insn.target == c->verifier->runtime_start,
            problem);
    return NULL;
}
