#include "trace/collect/callers.h"

#include "api/error.h"
#include "elf/prologue.h"
#include "text/names.h"

enum {
    MAX_FRAMES = 16
};

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (*starts && !starts_with(text, *starts))
        starts++;
    return *starts;
}

static bool holds_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts;
}

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_allocator(const char *symbol)
{
    return starts_with_any(symbol, LIST("_Znw", "_Zna")) ||
           holds_any(symbol, LIST("__rust_alloc", "__rust_realloc", "__rdl_", "__rg_"));
}

// What starts a thread has the program's own code inlined into it.
static bool is_of_standard_library(const char *symbol)
{
    char *name = bare_name(symbol);
    bool is_standard =
        starts_with_any(name + (*name == '<'),
                        LIST("std::", "core::", "parking_lot", "absl::", "__gthread_")) &&
        !holds_any(name,
                   LIST("_M_run", "_M_invoke", "__thread_proxy", "short_backtrace", "call_once"));
    free(name);
    return is_standard;
}

static bool is_runtime(const char *path)
{
    return starts_with_any(path_name(path),
                           LIST("libc.so", "libpthread.so", "libstdc++.so", "libc++.so",
                                "libgomp.so", "libomp.so", "libstd-"));
}

static ClimbedModule *open_module(Climber *climber, uint32_t index)
{
    while (climber->modules.count <= index)
        VEC_PUSH(&climber->modules, {0});
    ClimbedModule *module = &climber->modules.items[index];
    const char *path = climber->trace->modules.items[index].path;
    if (!module->is_tried) {
        Error *error = elf_open(path, &module->elf);
        if (!error)
            cfi_index_open(&module->elf, &module->frames);
        // Finding the functions takes long in a large file, and serves only to learn their names.
        if (!error && !is_runtime(path) && elf_section_of_type(&module->elf, SHT_SYMTAB))
            succeeded(hone_module_open(path, NULL, &module->code));
        error_destroy(error);
    }
    module->is_tried = true;
    return module;
}

static SiteFacts study_site(Climber *climber, TracePlace place)
{
    ClimbedModule *module = open_module(climber, place.module);
    SiteFacts facts = {.is_known = true};
    CfiMatch match;
    if (!cfi_index_find(&module->frames, place.address - 1, &match))
        return facts;
    if (!climber->decoder)
        climber->decoder = decoder_create();
    facts.is_return = follows_call(&module->elf, climber->decoder, place.address);
    const Rule *cfa = &match.row.cfa;
    facts.frame_bytes =
        cfa->kind == RULE_REGISTER && cfa->reg == DWARF_STACK
            ? (uint32_t)cfa->offset
            : (uint32_t)frame_bytes_by_prologue(&module->elf, climber->decoder, match.start);
    const HoneFunction *function = NULL;
    if (module->code)
        succeeded(hone_function_at(module->code, hone_file_address(place.address - 1), &function));
    const char *symbol = function ? hone_function_symbol(function) : NULL;
    if (symbol && is_allocator(symbol))
        facts.climbs |= PAST_ALLOCATORS;
    if (symbol ? is_of_standard_library(symbol)
               : is_runtime(climber->trace->modules.items[place.module].path))
        facts.climbs |= PAST_RUNTIMES;
    return facts;
}

static SiteFacts facts_of(Climber *climber, uint32_t site)
{
    while (climber->sites.count <= site)
        VEC_PUSH(&climber->sites, {0});
    if (!climber->sites.items[site].is_known)
        climber->sites.items[site] = study_site(climber, climber->trace->places.items[site]);
    return climber->sites.items[site];
}

uint32_t climb_from(Climber *climber, uint32_t site, Climb climb, StackWord *word_at, void *context)
{
    size_t words = 0;
    for (uint32_t at = site, frames = 0; at != NONE && frames < MAX_FRAMES; frames++) {
        SiteFacts facts = facts_of(climber, at);
        if (frames && !facts.is_return)
            break;
        if (!(facts.climbs & climb))
            return at;
        words += MAX(facts.frame_bytes / WORD_BYTES, 1);
        at = word_at(context, words - 1);
    }
    return site;
}

void climber_deinit(Climber *climber)
{
    VEC_EACH (module, &climber->modules) {
        hone_module_close(module->code);
        cfi_index_close(&module->frames);
        elf_deinit(&module->elf);
    }
    VEC_FREE(&climber->modules);
    VEC_FREE(&climber->sites);
    decoder_destroy(climber->decoder);
}
