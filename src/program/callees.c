// What can be told of a callee without analysing it.
#include "program/program.h"

enum {
    PROLOGUE_INSNS = 24
};

uint64_t program_slot_of(const Program *program, const Insn *insn)
{
    if (insn_has(insn, INSN_PC_RELATIVE))
        return insn->target;
    const Stub *stub = insn->target ? program_stub(program, insn->target) : NULL;
    return stub ? stub->slot : 0;
}

static const Symbol *symbol_in_slot(const Program *program, uint64_t slot)
{
    const Relocation *relocation = slot ? relocation_at(&program->relocations, slot) : NULL;
    if (!relocation || relocation->symbol >= program->dynamic_symbols.count ||
        relocation->kind != RELOCATION_SLOT)
        return NULL;
    return &program->dynamic_symbols.items[relocation->symbol];
}

const char *program_import_name(const Program *program, const Insn *insn)
{
    const Symbol *symbol = symbol_in_slot(program, program_slot_of(program, insn));
    return symbol ? symbol->name : NULL;
}

const Function *program_callee(const Program *program, const Insn *insn)
{
    uint64_t slot = program_slot_of(program, insn);
    if (!slot)
        return program_function_starting(program, insn->target);
    const Symbol *symbol = symbol_in_slot(program, slot);
    if (!symbol || !symbol_is_defined(symbol) || ELF64_ST_TYPE(symbol->entry.st_info) != STT_FUNC)
        return NULL;
    return program_function_starting(program, symbol->entry.st_value);
}

static bool name_never_returns(const char *name)
{
    static const char *const names[] = {
        "abort",
        "exit",
        "_exit",
        "_Exit",
        "quick_exit",
        "pthread_exit",
        "err",
        "errx",
        "verr",
        "verrx",
        "longjmp",
        "_longjmp",
        "siglongjmp",
        "__longjmp_chk",
        "__assert_fail",
        "__stack_chk_fail",
        "__chk_fail",
        "__libc_start_main",
        "__cxa_throw",
        "__cxa_rethrow",
        "__cxa_bad_cast",
        "__cxa_bad_typeid",
        "__cxa_call_unexpected",
        "__cxa_throw_bad_array_new_length",
        "_Unwind_Resume",
        "_ZSt9terminatev",
        "_gfortran_stop_string",
        "_gfortran_runtime_error",
        "_gfortran_runtime_error_at",
        "_gfortran_os_error_at",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (name[0] == names[i][0] && strcmp(name, names[i]) == 0)
            return true;
    return strncmp(name, "_ZSt", 4) == 0 && strstr(name, "__throw_");
}

bool program_never_returns(const Program *program, const Insn *insn)
{
    const Part *part = insn->target ? program_part_at(program, insn->target) : NULL;
    if (part && !(part->marks & PART_STUBS))
        return insn->form.flow == FLOW_CALL && !(part->marks & PART_RETURNS);
    const Symbol *symbol = symbol_in_slot(program, program_slot_of(program, insn));
    if (!symbol)
        return false;
    part = symbol_is_function(symbol) ? program_part_at(program, symbol->entry.st_value) : NULL;
    return name_never_returns(symbol->name) ||
           (part && insn_is_call(insn) && !(part->marks & PART_RETURNS));
}

static bool uses_return_slot(const Insn *insn)
{
    return insn_has(insn, INSN_USES_MEMORY) && insn->form.base == REG_STACK &&
           insn->form.index == REG_NONE && insn_displacement(insn) == 0;
}

// vfork keeps its return address in a register for the system call, and then puts it back.
static bool enters_kernel_next(const Program *program, Decoder *decoder, uint64_t address)
{
    Insn number;
    Insn call;
    return elf_decode(&program->elf, decoder, address, &number) &&
           number.form.operation == DOES_CONSTANT &&
           elf_decode(&program->elf, decoder, insn_end(&number), &call) &&
           insn_has(&call, INSN_SYSTEM);
}

// Storing the return address is ordinary (setjmp, allocation hooks), and the copy's serves as well
// as the old one. Following it, changing it, or handing it back to be built upon is not.
bool works_on_return_address(const Program *program, Decoder *decoder, uint64_t address)
{
    RegSet holders = 0;
    bool stores = false;
    Insn insn;
    for (int i = 0; i < PROLOGUE_INSNS && elf_decode(&program->elf, decoder, address, &insn); i++) {
        const Form *form = &insn.form;
        if (form->operation == DOES_POP)
            return !enters_kernel_next(program, decoder, insn_end(&insn));
        if (holders & (reg_bit(form->base) | reg_bit(form->index)))
            return true;
        if (uses_return_slot(&insn) && insn_has(&insn, INSN_WRITES_MEMORY) &&
            !(form->writes & reg_bit(REG_STACK)) && !is_memory_fence(&insn))
            return true;
        if (form->writes & reg_bit(REG_STACK) || form->flow > FLOW_NOP)
            return form->flow == FLOW_RETURN && holders && !stores;
        stores |= form->reads & holders && insn_has(&insn, INSN_WRITES_MEMORY);
        holders =
            (holders & ~form->kills) | (form->reads & holders ? form->writes & REGS_GENERAL : 0);
        if (form->operation == DOES_MOVE && uses_return_slot(&insn))
            holders |= reg_bit(form->dst);
        address = insn_end(&insn);
    }
    return false;
}
