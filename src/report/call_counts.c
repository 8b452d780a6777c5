#include "report/call_counts.h"

#include "elf/names.h"
#include "profile/calls.h"
#include "report/text.h"

// In a rewritten file the function has moved, and its copy has its name.
static uint32_t routine_of(Places *places, uint32_t module, uint64_t address, const char *symbol)
{
    const HoneModule *code = places->modules.items[module].code;
    const HoneFunction *function = NULL;
    if (!is_found(hone_function_at(code, hone_file_address(address), &function)))
        return NONE;
    const char *found = hone_function_symbol(function);
    if (found && strstr(found, "__fdpr_old")) {
        char *name = symbol ? xstrdup(symbol) : display_name(NULL, address);
        const HoneFunction *copy = hone_function_named(code, name, 0);
        function = copy ? copy : function;
        free(name);
    }
    return places_add_function(places, module, function);
}

// What enters f.part.0 from f is not another call of f.
static bool is_later_part(const char *symbol)
{
    return symbol && strstr(symbol, ".part.");
}

void counts_add_entries(RoutineCounts *counts, Places *places, uint32_t module,
                        const Profile *profile)
{
    VEC_EACH (function, &profile->functions) {
        uint32_t routine = routine_of(places, module, function->address, function->symbol);
        if (routine == NONE || is_later_part(function->symbol))
            continue;
        uint64_t *entries = map_at(&counts->entries, routine);
        *entries = count_add(*entries, function->calls);
    }
}

static uint32_t find_import(Places *places, uint32_t importer, const char *name)
{
    for (uint32_t module = 0; module < places->modules.count; module++) {
        const HoneModule *code = places->modules.items[module].code;
        const HoneFunction *function =
            code && module != importer ? hone_function_named(code, name, 0) : NULL;
        if (function && !hone_function_is_stub(function))
            return places_add_function(places, module, function);
    }
    return NONE;
}

typedef struct {
    RoutineCounts *counts;
    Places *places;
    uint32_t module;
    Cfg cfg;
    CallCounts calls;
} Counting;

static const Insn *insn_at(const Cfg *cfg, size_t *step, uint64_t address)
{
    while (cfg->steps.items[*step].insn.address != address)
        ++*step;
    return &cfg->steps.items[*step].insn;
}

static void add_calls_of(Counting *counting, const FunctionCounts *function)
{
    Places *places = counting->places;
    uint32_t caller = routine_of(places, counting->module, function->address, function->symbol);
    counting->calls.count = 0;
    list_calls(&counting->cfg, function, &counting->calls);
    size_t step = 0;
    VEC_EACH (call, &counting->calls) {
        const Insn *insn = insn_at(&counting->cfg, &step, call->site);
        const char *import = program_import_name(counting->cfg.program, insn);
        uint32_t callee = NONE;
        if (call->callee)
            callee =
                routine_of(places, counting->module, call->callee->address, call->callee->symbol);
        else if (import)
            callee = find_import(places, counting->module, import);
        bool is_estimate = call->callee && !program_callee(counting->cfg.program, insn);
        bool is_within = callee == caller && call->callee && is_later_part(call->callee->symbol);
        if (caller != NONE && callee != NONE && !is_within)
            VEC_PUSH(&counting->counts->calls,
                     (CountedCall){caller, callee, call->count, is_estimate});
    }
}

void counts_add_calls(RoutineCounts *counts, Places *places, uint32_t module,
                      const Profile *profile, const Program *program)
{
    Counting counting = {.counts = counts, .places = places, .module = module};
    cfg_init(&counting.cfg, program);
    VEC_EACH (counted, &profile->functions) {
        const Function *function = program_function_starting(program, counted->address);
        if (function && !cfg_build(&counting.cfg, function))
            add_calls_of(&counting, counted);
    }
    cfg_deinit(&counting.cfg);
    VEC_FREE(&counting.calls);
}

uint64_t routine_entries(const RoutineCounts *counts, uint32_t routine)
{
    const uint64_t *entries = map_find(&counts->entries, routine);
    return entries ? *entries : NO_NUMBER;
}

void routine_counts_deinit(RoutineCounts *counts)
{
    map_deinit(&counts->entries);
    VEC_FREE(&counts->calls);
}
