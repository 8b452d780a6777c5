#include "recording/unwind/call_checker.h"

#include "elf/decode.h"

enum {
    NOT_KNOWN = 0,
    ANY_FUNCTION = 1,
    MAX_FUNCTION_BYTES = 1 << 16,
};

// Whether another function may take over its frame.
static bool may_jump_out(Decoder *decoder, const ElfFile *elf, uint64_t start, uint64_t size)
{
    Insn insn;
    for (uint64_t at = start; at < start + size; at += insn.form.size) {
        if (!elf_decode(elf, decoder, at, &insn) || insn.form.flow == FLOW_JUMP_INDIRECT)
            return true;
        if (insn_is_direct_jump(&insn) && insn.target - start >= size)
            return true;
    }
    return false;
}

static uint64_t find_only_callee(Decoder *decoder, Binary *binary, uint64_t return_address,
                                 uint32_t function)
{
    const ElfFile *elf = &binary->file;
    Insn call;
    if (!elf_decode(elf, decoder, return_address - CALL_BYTES, &call) ||
        call.form.flow != FLOW_CALL || call.form.size != CALL_BYTES)
        return ANY_FUNCTION;
    // Reading a whole function is slow, and is needed only to refuse another.
    if ((uint32_t)call.target == function)
        return NOT_KNOWN;
    CfiMatch callee;
    bool is_only = cfi_index_find(&binary->unwind_table, call.target, &callee) &&
                   callee.start == call.target && callee.size <= MAX_FUNCTION_BYTES &&
                   !may_jump_out(decoder, elf, callee.start, callee.size);
    return is_only ? call.target : ANY_FUNCTION;
}

bool may_return_to(CallChecker *checker, Binaries *binaries, uint32_t function, uint32_t frame)
{
    uint64_t *callee = map_at(&checker->callees, frame);
    if (*callee == NOT_KNOWN) {
        if (!checker->decoder)
            checker->decoder = decoder_create();
        const StackFrame *place = &binaries->recording->frames.items[frame];
        *callee = ANY_FUNCTION;
        VEC_EACH (binary, &binaries->all)
            if (binary->module == place->module && place->is_return)
                *callee = find_only_callee(checker->decoder, binary, place->address, function);
    }
    return *callee == NOT_KNOWN || *callee == ANY_FUNCTION || (uint32_t)*callee == function;
}

void call_checker_deinit(CallChecker *checker)
{
    decoder_destroy(checker->decoder);
    map_deinit(&checker->callees);
}
