// The names and languages of functions, and functions by name.
#include "text/names.h"
#include "api/sources.h"
#include "program/aliases.h"

static bool uses_fortran_library(const Program *program)
{
    const Symbols *symbols =
        program->dynamic_symbols.count > 1 ? &program->dynamic_symbols : &program->symbols;
    VEC_EACH (symbol, symbols)
        if (starts_with(symbol->name, "_gfortran_"))
            return true;
    return false;
}

HoneLanguage hone_function_language(const HoneFunction *function)
{
    const HoneUnit *unit = NULL;
    if (succeeded(hone_unit_at(function->module, hone_function_address(function), &unit)) &&
        hone_unit_language(unit) != HONE_LANGUAGE_OTHER)
        return hone_unit_language(unit);
    const char *symbol = hone_function_symbol(function);
    switch (symbol ? mangling_of(symbol) : MANGLING_NONE) {
    case MANGLING_CXX:
        return HONE_LANGUAGE_CXX;
    case MANGLING_RUST:
        return HONE_LANGUAGE_RUST;
    case MANGLING_FORTRAN:
        return HONE_LANGUAGE_FORTRAN;
    default:
        return !unit && symbol && may_be_fortran(symbol) &&
                       uses_fortran_library(&function->module->outline.program)
                   ? HONE_LANGUAGE_FORTRAN
                   : HONE_LANGUAGE_OTHER;
    }
}

static char *fortran_name(const HoneFunction *function, const char *symbol)
{
    const HoneSource *source = NULL;
    if (succeeded(hone_function_source(function, &source)) && source->function)
        return xstrdup(source->function);
    char *name = bare_name(symbol);
    size_t length = strlen(name);
    if (name[length - 1] == '_' && strcmp(name, FORTRAN_MAIN) != 0)
        name[length - 1] = 0;
    return name;
}

// The symbol that a stub leads to, or NULL.
static const char *stub_symbol(const Program *program, uint64_t address)
{
    const Stub *stub = program_stub(program, address);
    const Relocation *binding = stub ? relocation_at(&program->relocations, stub->slot) : NULL;
    if (!binding || binding->kind != RELOCATION_RESOLVED)
        return program_import_name(program, &(Insn){.target = address});
    const Function *resolver = program_function_starting(program, (uint64_t)binding->addend);
    return resolver ? resolver->symbol : NULL;
}

static char *stub_name(const Program *program, uint64_t address)
{
    const char *symbol = stub_symbol(program, address);
    VEC_EACH (section, &program->elf.sections)
        if (!symbol && section_is_code(section) && section->header.sh_addr == address)
            return xstrdup(section->name);
    char *target = display_name(symbol, address);
    char *name = xformat("%s@plt", target);
    free(target);
    return name;
}

static char *make_name(const HoneFunction *function)
{
    const Function *inner = function_inside(function);
    if (hone_function_is_stub(function))
        return stub_name(&function->module->outline.program, inner->address);
    if (inner->symbol && may_be_fortran(inner->symbol) && !strstr(inner->symbol, "__fdpr_") &&
        hone_function_language(function) == HONE_LANGUAGE_FORTRAN)
        return fortran_name(function, inner->symbol);
    return display_name(inner->symbol, inner->address);
}

const char *hone_function_name(const HoneFunction *function)
{
    char **held = &((HoneFunction *)function)->name;
    char *known = __atomic_load_n(held, __ATOMIC_ACQUIRE);
    if (known)
        return known;
    char *name = make_name(function);
    if (__atomic_compare_exchange_n(held, &known, name, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return name;
    free(name);
    return known;
}

static void offer_function(Matcher *matcher, const HoneModule *module, size_t index)
{
    const HoneFunction *function = &module->functions[index];
    const char *symbol = hone_function_symbol(function);
    // Of a function with no symbol, only a stub has a name that its address does not give.
    if (!matcher_may_fit(matcher, symbol ? symbol : "") && !hone_function_is_stub(function))
        return;
    matcher_offer(matcher, (Candidate){index, symbol, .name = hone_function_name(function)});
}

static bool is_clone(const HoneFunction *function)
{
    const char *symbol = hone_function_symbol(function);
    return symbol && strchr(symbol, '.') && mangling_of(symbol) == MANGLING_CXX;
}

// Callers want one function, so f(int) hides the clones that the compiler made of it.
static void find_named(const HoneModule *module, const char *name, U64Vec *found)
{
    const Program *program = &module_outline(module)->program;
    Matcher matcher = matcher_of_one(name);
    offer_aliases(&matcher, program);
    for (size_t i = 0; i < program->functions.count; i++)
        offer_function(&matcher, module, i);
    matcher_finish(&matcher);
    const Pattern *pattern = matcher.patterns.items;
    VEC_EACH (index, &pattern->functions)
        if (pattern->fit <= FIT_GLOB || !is_clone(&module->functions[*index]))
            VEC_PUSH(found, *index);
    if (!found->count)
        VEC_APPEND(found, pattern->functions.items, pattern->functions.count);
    matcher_deinit(&matcher);
}

const HoneFunction *hone_function_named(const HoneModule *module, const char *name, size_t index)
{
    HoneModule *own = (HoneModule *)module;
    pthread_mutex_lock(&own->names_lock);
    if (!own->last_name || strcmp(own->last_name, name) != 0) {
        free(own->last_name);
        own->last_name = xstrdup(name);
        own->last_named.count = 0;
        find_named(module, name, &own->last_named);
    }
    const HoneFunction *function =
        index < own->last_named.count ? &module->functions[own->last_named.items[index]] : NULL;
    pthread_mutex_unlock(&own->names_lock);
    return function;
}
