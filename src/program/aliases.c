#include "program/aliases.h"

#include "text/names.h"

// They are not demangled: a linker that folds identical code gives one function many unrelated
// symbols, and a short name would choose it by any of them.
static void offer_symbols(Matcher *matcher, const Program *program, const Symbols *symbols)
{
    VEC_EACH (symbol, symbols) {
        if (!symbol_is_function(symbol) || !matcher_may_fit(matcher, symbol->name))
            continue;
        const Function *function = program_function_at(program, symbol->entry.st_value);
        if (function && function->symbol != symbol->name)
            matcher_offer(matcher,
                          (Candidate){(size_t)(function - program->functions.items), symbol->name,
                                      .name = mangling_of(symbol->name) ? NULL : symbol->name});
    }
}

void offer_aliases(Matcher *matcher, const Program *program)
{
    offer_symbols(matcher, program, &program->symbols);
    offer_symbols(matcher, program, &program->dynamic_symbols);
    VEC_EACH (pattern, &matcher->patterns) {
        const Function *function =
            pattern->is_address ? program_function_at(program, pattern->address) : NULL;
        if (function)
            pattern_offer_holder(pattern, (size_t)(function - program->functions.items),
                                 function->address);
    }
}
