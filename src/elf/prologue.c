#include "elf/prologue.h"

enum {
    MAX_STEPS = 64
};

// Tests that come before the frame pointer is set are passed over. The first branch after it ends
// the prologue.
uint64_t frame_bytes_by_prologue(const ElfFile *elf, Decoder *decoder, uint64_t start)
{
    uint64_t bytes = CALL_PUSH_BYTES + WORD_BYTES;
    bool has_frame = false;
    Insn insn;
    for (int i = 0; i < MAX_STEPS && elf_decode(elf, decoder, start, &insn); i++) {
        const Form *form = &insn.form;
        start = insn_end(&insn);
        if (!has_frame)
            has_frame = form->operation == DOES_MOVE && form->src == REG_STACK &&
                        arch_dwarf_column(form->dst) == DWARF_FRAME;
        else if (form->flow > FLOW_NOP || form->operation == DOES_POP)
            break;
        else if (form->operation == DOES_PUSH)
            bytes += WORD_BYTES;
        else if (form->writes & reg_bit(REG_STACK) && !insn_has(&insn, INSN_SETS_STACK))
            bytes += (uint64_t)llabs(insn_immediate(&insn));
    }
    return bytes;
}

bool follows_call(const ElfFile *elf, Decoder *decoder, uint64_t address)
{
    const unsigned longest = 8;
    Insn insn;
    for (unsigned size = MIN_CALL_BYTES; size <= longest; size++)
        if (elf_decode(elf, decoder, address - size, &insn) && insn_is_call(&insn) &&
            insn.form.size == size)
            return true;
    return false;
}
