// Finds the hand-written code that passes flags through calls and returns.
#pragma once

#include "program/discover.h"

// Watches straight code for flags that are read before it sets them, or set and never read.
typedef struct {
    RegSet unset;
    uint64_t call, callee;  // what set those; 0 for the caller, and for a callee that is not known
    bool is_unread;         // they were set by an instruction that does nothing else
} FlagWatch;

#define FLAGS_AT_ENTRY ((FlagWatch){.unset = REGS_FLAGS})

// Notes where waiting flags end up. Returns a known callee whose flags are read, or 0.
uint64_t follow_waiting_flags(Program *program, Decoder *decoder, const Part *part,
                              const Insn *insn, const FlagWatch *watch);

// The same for any instruction, and moves the watch past it.
static inline uint64_t watch_flags(Program *program, Decoder *decoder, const Part *part,
                                   const Insn *insn, FlagWatch *watch)
{
    const Form *form = &insn->form;
    uint64_t callee = 0;
    if (form->reads & watch->unset || (form->flow == FLOW_JUMP && watch->unset) ||
        (watch->is_unread && form->flow >= FLOW_CALL && form->flow != FLOW_BRANCH))
        callee = follow_waiting_flags(program, decoder, part, insn, watch);
    watch->unset &= ~form->writes;
    if ((form->reads | form->writes) & REGS_FLAGS)
        watch->is_unread = form->writes & REGS_FLAGS && !(form->writes & REGS_GENERAL) &&
                           !insn_has(insn, INSN_WRITES_MEMORY);
    if (insn_is_call(insn))
        *watch = (FlagWatch){REGS_FLAGS, insn->address, form->flow == FLOW_CALL ? insn->target : 0,
                             false};
    else if (!insn_continues(insn) || form->flow == FLOW_STOP)
        *watch = (FlagWatch){0};
    return callee;
}
