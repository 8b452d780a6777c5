// The names and languages of functions, and functions by name.
#include "text/names.h"
#include "api/sources.h"

#include <ctype.h>
#include <strings.h>

#define FORTRAN_MAIN "MAIN__"

// How well a function fits a name. Only the best are listed.
typedef enum {
    FIT_NONE,
    FIT_LOOSE,  // without its namespace or template arguments, or as a clone
    FIT_EXACT,
} Fit;

// gfortran adds an underscore to external procedures, and a number to contained ones.
static bool may_be_fortran(const char *symbol)
{
    size_t length = strspn(symbol, "abcdefghijklmnopqrstuvwxyz0123456789_");
    if (!islower((unsigned char)symbol[0]) || (symbol[length] && symbol[length] != '.'))
        return strncmp(symbol, FORTRAN_MAIN, strlen(FORTRAN_MAIN)) == 0;
    return symbol[length - 1] == '_' ||
           (symbol[length] && isdigit((unsigned char)symbol[length + 1]));
}

static bool uses_fortran_library(const Program *program)
{
    const Symbols *symbols =
        program->dynamic_symbols.count > 1 ? &program->dynamic_symbols : &program->symbols;
    VEC_EACH (symbol, symbols)
        if (strncmp(symbol->name, "_gfortran_", strlen("_gfortran_")) == 0)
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

static void drop_template_arguments(char *name)
{
    char *to = name;
    unsigned depth = 0;
    for (const char *from = name; *from; from++) {
        depth += *from == '<' && !strstr(name, "operator<");
        if (depth == 0)
            *to++ = *from;
        depth -= depth > 0 && *from == '>';
    }
    *to = 0;
}

// The demangler adds these to names, as in `f[abi:cxx11](int) [clone .isra.0]`.
static void drop_tags(char *name)
{
    static const char *const tags[] = {"[abi:", " [clone "};
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        for (char *tag, *end; (tag = strstr(name, tags[i])) && (end = strchr(tag, ']'));)
            memmove(tag, end + 1, strlen(end + 1) + 1);
}

typedef int Comparison(const char *, const char *);

static bool ends_with_scope(const char *full, const char *name, Comparison *compare)
{
    size_t length = strlen(full);
    if (length < strlen(name))
        return false;
    const char *tail = full + length - strlen(name);
    return compare(tail, name) == 0 && (tail == full || tail[-1] == ':');
}

// The name as the source has it, with its parameters: a template's result type is left out too.
static char *signature_of(const char *shown, const char *bare)
{
    const char *start = strstr(shown, bare);
    char *signature = xstrdup(start ? start : shown);
    drop_tags(signature);
    return signature;
}

static Fit fit_of(const HoneFunction *function, const char *name)
{
    const char *symbol = hone_function_symbol(function);
    const char *shown = hone_function_name(function);
    if (!symbol)
        return strcmp(shown, name) == 0 ? FIT_EXACT : FIT_NONE;
    bool is_renamed = may_be_fortran(symbol) && strcmp(shown, symbol) != 0;
    Comparison *compare =
        is_renamed || mangling_of(symbol) == MANGLING_FORTRAN ? strcasecmp : strcmp;
    char *bare = bare_name(symbol);
    char *signature = signature_of(shown, bare);
    bool is_tagged_name = ends_with_scope(bare, name, compare);
    drop_tags(bare);
    bool is_whole_name = compare(bare, name) == 0 || compare(signature, name) == 0;
    Fit fit = FIT_NONE;
    if (compare(shown, name) == 0 || (is_whole_name && !strchr(symbol, '.')))
        fit = FIT_EXACT;
    else if (is_tagged_name || ends_with_scope(bare, name, compare) ||
             ends_with_scope(shown, name, compare) || ends_with_scope(signature, name, compare))
        fit = FIT_LOOSE;
    drop_template_arguments(bare);
    if (fit == FIT_NONE && ends_with_scope(bare, name, compare))
        fit = FIT_LOOSE;
    free(signature);
    free(bare);
    return fit;
}

// A word that the symbol of any function of this name holds, so that few need to be demangled. It
// is the last one before any parameters, and is empty where mangling might replace it.
static char *key_word(const char *name)
{
    char *word = xstrdup(name);
    drop_template_arguments(word);
    word[strcspn(word, "([.@")] = 0;
    bool is_spelled_out = !strstr(word, "operator") && !strstr(word, "std::") && !strchr(word, '{');
    size_t start = strlen(word);
    while (is_spelled_out && start > 0 &&
           (isalnum((unsigned char)word[start - 1]) || word[start - 1] == '_'))
        start--;
    memmove(word, word + start, strlen(word + start) + 1);
    return word;
}

static void add_by_symbol(const Program *program, const Symbols *symbols, const char *name,
                          U64Vec *found)
{
    VEC_EACH (symbol, symbols) {
        if (!symbol_is_function(symbol) || strcmp(symbol->name, name) != 0)
            continue;
        const Function *function = program_function_at(program, symbol->entry.st_value);
        if (function)
            VEC_PUSH(found, (uint64_t)(function - program->functions.items));
    }
}

static bool is_candidate(const HoneFunction *function, const char *name, const char *word,
                         const char *lowered)
{
    const char *symbol = hone_function_symbol(function);
    if (!symbol)
        return hone_function_is_stub(function) ? strpbrk(name, "@.") != NULL
                                               : strncmp(name, "fn_", 3) == 0;
    return strstr(symbol, word) || (strncmp(symbol, "_Z", 2) != 0 && strstr(symbol, lowered)) ||
           strcmp(symbol, FORTRAN_MAIN) == 0;
}

static void find_named(const HoneModule *module, const char *name, U64Vec *found)
{
    const Program *program = &module_outline(module)->program;
    add_by_symbol(program, &program->symbols, name, found);
    add_by_symbol(program, &program->dynamic_symbols, name, found);
    Fit best = found->count ? FIT_EXACT : FIT_LOOSE;
    char *word = key_word(name);
    char *lowered = xstrdup(word);
    for (char *letter = lowered; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    for (size_t i = 0; name[0] && i < program->functions.count; i++) {
        const HoneFunction *function = &module->functions[i];
        Fit fit = is_candidate(function, name, word, lowered) ? fit_of(function, name) : FIT_NONE;
        if (fit > best)
            found->count = 0;
        if (fit >= best)
            VEC_PUSH(found, i);
        best = MAX(best, fit);
    }
    u64_vec_sort_unique(found);
    free(lowered);
    free(word);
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
