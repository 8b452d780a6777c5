// A program that walks its own stack would miss the frames of inlined calls. Nearly every large one
// can, to report a crash, so what counts is whether it did in training. Samples can miss that, so
// after sampling, every frame that a call to a walker could find is kept. A leaf is not among them.
#include "rewrite/passes/passes.h"

static bool is_walker(const char *name)
{
    static const char *const walkers[] = {"backtrace",         "__backtrace",
                                          "_Unwind_Backtrace", "unw_backtrace",
                                          "unw_step",          ("_UL" ARCH_IN_SYMBOLS "_step"),
                                          "backtrace_full",    "backtrace_simple"};
    for (size_t i = 0; name && i < COUNT_OF(walkers); i++)
        if (strcmp(name, walkers[i]) == 0)
            return true;
    return false;
}

static bool calls_walker(const Program *program, Decoder *decoder, const BlockCount *block)
{
    Cursor in = elf_bytes_at(&program->elf, block->address);
    Insn insn;
    for (size_t at = 0; at < MIN(block->size, in.size); at += insn.form.size) {
        if (!decode(decoder, in.data + at, in.size - at, block->address + at, &insn))
            return false;
        if (insn.form.flow >= FLOW_CALL && is_walker(program_import_name(program, &insn)))
            return true;
    }
    return false;
}

static bool names_walker(const Symbols *symbols)
{
    VEC_EACH (symbol, symbols)
        if (is_walker(symbol->name))
            return true;
    return false;
}

static bool walked_in_training(const Program *program, const Profile *profile)
{
    bool walked = false;
    Decoder *decoder = decoder_create();
    VEC_EACH (function, &profile->functions) {
        walked |= is_walker(function->symbol);
        VEC_EACH (block, &function->blocks)
            walked = walked || (block->count && calls_walker(program, decoder, block));
    }
    decoder_destroy(decoder);
    return walked;
}

InlineScope scope_for_stack_walks(const Program *program, const Profile *profile)
{
    // A stripped static program holds its own unwinder, under no name.
    bool is_nameless = !elf_dynamic(&program->elf, DT_NEEDED) &&
                       !elf_dynamic(&program->elf, DT_SONAME) &&
                       program->dynamic_symbols.count <= 1 && program->symbols.count == 0;
    if (is_nameless || walked_in_training(program, profile))
        return INLINE_NOTHING;
    bool may_have_walked = profile->sampled && (names_walker(&program->dynamic_symbols) ||
                                                names_walker(&program->symbols));
    return may_have_walked ? INLINE_LEAVES : INLINE_ANY;
}
