// Marks the functions that call a profiler's hook, as -pg and -mfentry make them do. The hook finds
// its caller's return address on the stack, and a tracer such as uftrace replaces it.
#include "program/discover.h"
#include "program/outline.h"

static bool is_hook(const char *name)
{
    static const char *const hooks[] = {"mcount", "_mcount", "__fentry__", "__return__",
                                        "__cyg_profile_func_enter"};
    for (size_t i = 0; name && i < COUNT_OF(hooks); i++)
        if (name[0] == hooks[i][0] && strcmp(name, hooks[i]) == 0)
            return true;
    return false;
}

static bool names_hook(const Symbols *symbols)
{
    VEC_EACH (symbol, symbols)
        if (is_hook(symbol->name))
            return true;
    return false;
}

static bool calls_hook(const Program *program, Decoder *decoder, const Part *part)
{
    Cursor code = part_bytes(program, part);
    for (Insn insn; next_instruction(decoder, &code, &insn);) {
        if (!insn_is_call(&insn))
            continue;
        const Function *callee = program_callee(program, &insn);
        if (is_hook(callee ? callee->symbol : program_import_name(program, &insn)))
            return true;
    }
    return false;
}

void mark_profiler_calls(Program *program)
{
    if (!names_hook(&program->dynamic_symbols) && !names_hook(&program->symbols))
        return;
    Decoder *decoder = decoder_create();
    VEC_EACH (part, &program->parts)
        if (calls_hook(program, decoder, part))
            mark_part(&program->parts.items[program->functions.items[part->function].part],
                      PART_CALLS_PROFILER);
    decoder_destroy(decoder);
}
