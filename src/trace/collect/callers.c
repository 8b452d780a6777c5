#include "trace/collect/callers.h"

#include "api/error.h"
#include "elf/prologue.h"
#include "text/names.h"

enum {
    MAX_FRAMES = 32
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

// What starts a thread has the program's own code inlined into it. Rust's <T as Trait> is the
// library's if T is, or is built in.
static bool is_of_standard_library(const char *symbol)
{
    char *name = bare_name(symbol);
    const char *trait = *name == '<' ? strstr(name, " as ") : NULL;
    const char *owner = trait && strstr(name, "::") > trait ? trait + 4 : name + (*name == '<');
    bool is_standard =
        starts_with_any(owner, LIST("std::", "core::", "alloc::", "hashbrown::", "parking_lot",
                                    "absl::", "__gnu_cxx::", "__gthread_")) &&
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

static uint32_t frame_bytes_at(Climber *climber, ClimbedModule *module, uint64_t address)
{
    CfiMatch match;
    if (!cfi_index_find(&module->frames, address, &match) ||
        match.row.saved[DWARF_RETURN_ADDRESS].kind != RULE_AT_OFFSET)
        return 0;
    const Rule *cfa = &match.row.cfa;
    return cfa->kind == RULE_REGISTER && cfa->reg == DWARF_STACK
               ? (uint32_t)cfa->offset
               : (uint32_t)frame_bytes_by_prologue(&module->elf, climber->decoder, match.start);
}

static SiteFacts study_site(Climber *climber, TracePlace place)
{
    ClimbedModule *module = open_module(climber, place.module);
    if (!module->elf.data)
        return (SiteFacts){.is_known = true};
    if (!climber->decoder)
        climber->decoder = decoder_create();
    const HoneFunction *function = NULL;
    if (module->code)
        succeeded(hone_function_at(module->code, hone_file_address(place.address - 1), &function));
    const char *symbol = function ? hone_function_symbol(function) : NULL;
    return (SiteFacts){true, follows_call(&module->elf, climber->decoder, place.address),
                       symbol ? is_allocator(symbol) || is_of_standard_library(symbol)
                              : is_runtime(climber->trace->modules.items[place.module].path),
                       frame_bytes_at(climber, module, place.address - 1)};
}

SiteFacts facts_of_site(Climber *climber, uint32_t site)
{
    while (climber->sites.count <= site)
        VEC_PUSH(&climber->sites, {0});
    if (!climber->sites.items[site].is_known)
        climber->sites.items[site] = study_site(climber, climber->trace->places.items[site]);
    return climber->sites.items[site];
}

uint32_t climb_from(Climber *climber, uint32_t site, StackWord *word_at, void *context)
{
    size_t words = 0;
    for (int frames = 0; site != NONE && frames < MAX_FRAMES; frames++) {
        SiteFacts facts = facts_of_site(climber, site);
        if (frames && !facts.is_return)
            break;
        if (!facts.is_of_runtime)
            return site;
        words += facts.frame_bytes / WORD_BYTES;
        site = facts.frame_bytes >= WORD_BYTES ? word_at(context, words - 1) : NONE;
    }
    return NONE;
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
