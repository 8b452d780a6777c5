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

// A static program may be stripped, but its C library names the variable that moves gmon.out.
static bool writes_gmon(const Program *program)
{
    static const char variable[] = "GMON_OUT_PREFIX";
    const ElfFile *elf = &program->elf;
    VEC_EACH (symbol, &program->dynamic_symbols)
        if (strcmp(symbol->name, "__monstartup") == 0)
            return !symbol_is_defined(symbol);
    const Section *constants = elf_segment(elf, PT_INTERP) ? NULL : elf_section(elf, ".rodata");
    Cursor in = constants ? elf_section_bytes(elf, constants) : (Cursor){0};
    return in.size && memmem(in.data, in.size, variable, sizeof variable);
}

void mark_profiler_calls(Program *program)
{
    program->profiles_itself = writes_gmon(program);
    if (!names_hook(&program->dynamic_symbols) && !names_hook(&program->symbols))
        return;
    Decoder *decoder = decoder_create();
    VEC_EACH (part, &program->parts)
        if (calls_hook(program, decoder, part))
            mark_part(&program->parts.items[program->functions.items[part->function].part],
                      PART_CALLS_PROFILER);
    decoder_destroy(decoder);
}
