#include "report/call_counts.h"

#include "profile/calls.h"
#include "recording/recorded_file.h"
#include "text/names.h"
#include "text/text.h"

// In a rewritten file the address is that of the old body, which is a part of its copy.
static uint32_t routine_of(Places *places, uint32_t module, uint64_t address)
{
    const HoneModule *code = places->modules.items[module].code;
    const HoneFunction *function = NULL;
    return succeeded(hone_function_at(code, hone_file_address(address), &function))
               ? places_add_function(places, module, function)
               : NONE;
}

// What enters f.part.0 from f is not another call of f.
void counts_add_entries(RoutineCounts *counts, Places *places, uint32_t module,
                        const Profile *profile)
{
    VEC_EACH (function, &profile->functions) {
        uint32_t routine = routine_of(places, module, function->address);
        if (routine == NONE || is_later_part_symbol(function->symbol))
            continue;
        uint64_t *entries = map_at(&counts->entries, routine);
        *entries = count_add(*entries, function->calls);
    }
}

typedef struct {
    RoutineCounts *counts;
    Places *places;
    uint32_t module;
    Cfg cfg;
    CallCounts calls;
    Map exports;  // by the hash of a name: the module, then the address
} Counting;

static void add_exports(Counting *counting, uint32_t module)
{
    ElfFile file;
    Symbols symbols = {0};
    Error *error = recorded_file_open(&counting->places->recording->modules.items[module], &file);
    if (!error)
        elf_read_symbols(&file, elf_section_of_type(&file, SHT_DYNSYM), &symbols);
    VEC_EACH (symbol, &symbols) {
        uint64_t key = key_of_text(symbol->name);
        if (symbol_is_function(symbol) && !map_find(&counting->exports, key))
            *map_at(&counting->exports, key) =
                (uint64_t)module << 32 | (uint32_t)symbol->entry.st_value;
    }
    VEC_FREE(&symbols);
    error_destroy(error);
    elf_deinit(&file);
}

static uint32_t find_import(Counting *counting, const char *name)
{
    const uint64_t *found = map_find(&counting->exports, key_of_text(name));
    return found ? routine_of(counting->places, *found >> 32, (uint32_t)*found) : NONE;
}

static const Insn *insn_at(const Cfg *cfg, size_t *step, uint64_t address)
{
    while (cfg->steps.items[*step].insn.address != address)
        ++*step;
    return &cfg->steps.items[*step].insn;
}

static uint32_t routine_making(Places *places, uint32_t module, uint64_t site, uint32_t host)
{
    const HoneModule *code = places->modules.items[module].code;
    const HoneSource *source = NULL;
    if (places->detail != DETAIL_INLINES ||
        !succeeded(hone_source_at(code, hone_file_address(site), &source)) ||
        !call_of_whole(code, site, source))
        return host;
    return places_inlined_routine(places, module, site, source);
}

static void add_calls_of(Counting *counting, const FunctionCounts *function)
{
    Places *places = counting->places;
    uint32_t caller = routine_of(places, counting->module, function->address);
    counting->calls.count = 0;
    list_calls(&counting->cfg, function, &counting->calls);
    size_t step = 0;
    VEC_EACH (call, &counting->calls) {
        const Insn *insn = insn_at(&counting->cfg, &step, call->site);
        const char *import = program_import_name(counting->cfg.program, insn);
        uint32_t callee = NONE;
        if (call->callee)
            callee = routine_of(places, counting->module, call->callee->address);
        else if (import)
            callee = find_import(counting, import);
        bool is_estimate = call->callee && !program_callee(counting->cfg.program, insn);
        bool is_within =
            callee == caller && call->callee && is_later_part_symbol(call->callee->symbol);
        if (caller != NONE && callee != NONE && !is_within)
            VEC_PUSH(&counting->counts->calls,
                     (CountedCall){caller, callee,
                                   routine_making(places, counting->module, call->site, caller),
                                   call->count, is_estimate});
    }
}

void counts_add_calls(RoutineCounts *counts, Places *places, uint32_t module,
                      const Profile *profile, const Program *program)
{
    Counting counting = {.counts = counts, .places = places, .module = module};
    for (uint32_t i = 0; i < places->modules.count; i++)
        if (i != module && places->modules.items[i].code &&
            places->recording->modules.items[i].kind == CODE_FILE)
            add_exports(&counting, i);
    cfg_init(&counting.cfg, program);
    VEC_EACH (counted, &profile->functions) {
        const Function *function = program_function_starting(program, counted->address);
        if (function && !cfg_build(&counting.cfg, function))
            add_calls_of(&counting, counted);
    }
    cfg_deinit(&counting.cfg);
    VEC_FREE(&counting.calls);
    map_deinit(&counting.exports);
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
