#include "trace/tables/places.h"

#include "api/error.h"
#include "elf/debug_file.h"
#include "recording/recorded_file.h"
#include "text/names.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SITE_TEXT,
    FUNCTION_TEXT,
    OBJECT_TEXT,
    TEXT_COUNT
};

typedef struct PlaceModule {
    bool is_tried, has_symbols;
    HoneModule *module;  // NULL if it is stale
    ElfFile elf;
    DebugFile debug;
    Symbols symbols;
} PlaceModule;

void trace_places_init(TracePlaces *places, const Trace *trace)
{
    *places =
        (TracePlaces){trace, .modules = xcalloc(trace->modules.count + 1, sizeof(PlaceModule))};
    VEC_ZEROED(&places->texts, TEXT_COUNT * trace->places.count);
    VEC_ZEROED(&places->threads, trace->threads.count);
}

void trace_places_deinit(TracePlaces *places)
{
    for (size_t i = 0; i < places->trace->modules.count; i++) {
        PlaceModule *module = &places->modules[i];
        hone_module_close(module->module);
        VEC_FREE(&module->symbols);
        debug_file_close(&module->debug);
        elf_deinit(&module->elf);
    }
    free(places->modules);
    string_vec_free(&places->texts);
    string_vec_free(&places->threads);
}

static PlaceModule *open_module(TracePlaces *places, uint32_t index)
{
    PlaceModule *module = &places->modules[index];
    const TraceModule *recorded = &places->trace->modules.items[index];
    if (!module->is_tried && succeeded(hone_module_open(recorded->path, NULL, &module->module))) {
        char *identity = identity_of_file(recorded->path);
        // A trace of version 1 has nothing for a file with no build ID, but was written later.
        bool is_same = *recorded->build_id
                           ? strcmp(identity, recorded->build_id) == 0
                           : !hone_module_build_id(module->module) &&
                                 file_change_time(recorded->path) <=
                                     places->trace->wall_clock + places->trace->duration;
        if (!is_same) {
            hone_module_close(module->module);
            module->module = NULL;
        }
        free(identity);
    }
    module->is_tried = true;
    return module;
}

static char *bare_place(const TracePlaces *places, const TracePlace *place)
{
    return xformat("%s+0x%" PRIx64, path_name(places->trace->modules.items[place->module].path),
                   place->address);
}

// The inlined wrappers of a language's own library say nothing of which call this is.
static bool is_system_source(const char *file)
{
    return starts_with(file, "/usr/include/") || starts_with(file, "/rustc/") ||
           starts_with(file, "/usr/src/rustc-") || strstr(file, "/include/c++/") ||
           strstr(file, "/hone/trace.h");
}

static void describe_site(TracePlaces *places, const TracePlace *place, char **texts)
{
    const HoneModule *module = open_module(places, place->module)->module;
    HoneFileAddress call = hone_file_address(place->address - 1);
    const HoneFunction *function = NULL;
    const HoneSource *source = NULL;
    if (module && succeeded(hone_function_at(module, call, &function)))
        succeeded(hone_source_at(module, call, &source));
    while (source && source->inlined_into && is_system_source(source->file))
        source = source->inlined_into;
    const char *name = source && source->function ? source->function
                       : function                 ? hone_function_name(function)
                                                  : NULL;
    uint64_t start = function ? hone_function_address(function).value : 0;
    texts[FUNCTION_TEXT] = name ? xstrdup(name) : bare_place(places, place);
    if (source)
        texts[SITE_TEXT] = xformat("%s (%s:%u)", name, path_name(source->file), source->line);
    else if (function && hone_function_symbol(function) && place->address >= start)
        texts[SITE_TEXT] = xformat("%s+0x%" PRIx64, name, place->address - start);
    else
        texts[SITE_TEXT] = bare_place(places, place);
}

const char *name_of_site(TracePlaces *places, uint32_t site)
{
    if (site == NONE)
        return NULL;
    char **texts = &places->texts.items[TEXT_COUNT * (size_t)site];
    if (!texts[SITE_TEXT])
        describe_site(places, &places->trace->places.items[site], texts);
    return texts[SITE_TEXT];
}

const char *function_of_site(TracePlaces *places, uint32_t site)
{
    return name_of_site(places, site)
               ? places->texts.items[TEXT_COUNT * (size_t)site + FUNCTION_TEXT]
               : NULL;
}

static ORDER(compare_symbols, Symbol, RISING(entry.st_value));

static void read_symbols(PlaceModule *module)
{
    Error *error = elf_open(hone_module_path(module->module), &module->elf);
    Symbols all = {0};
    if (!error) {
        debug_file_open(&module->elf, &module->debug);
        const ElfFile *full = module->debug.path ? &module->debug.elf : &module->elf;
        elf_read_symbols(full, elf_section_of_type(full, SHT_SYMTAB), &all);
        elf_read_symbols(&module->elf, elf_section_of_type(&module->elf, SHT_DYNSYM), &all);
    }
    VEC_EACH (symbol, &all)
        if (symbol_is_defined(symbol) && symbol->entry.st_size)
            VEC_PUSH(&module->symbols, *symbol);
    VEC_SORT(&module->symbols, compare_symbols);
    VEC_FREE(&all);
    error_destroy(error);
    module->has_symbols = true;
}

static const Symbol *symbol_holding(const Symbols *symbols, uint64_t address)
{
    size_t after = 0;
    for (size_t end = symbols->count; after < end;) {
        size_t middle = (after + end) / 2;
        if (symbols->items[middle].entry.st_value <= address)
            after = middle + 1;
        else
            end = middle;
    }
    const Symbol *symbol = after ? &symbols->items[after - 1] : NULL;
    return symbol && address - symbol->entry.st_value < symbol->entry.st_size ? symbol : NULL;
}

static char *describe_object(TracePlaces *places, const TracePlace *place)
{
    PlaceModule *module = open_module(places, place->module);
    if (module->module && !module->has_symbols)
        read_symbols(module);
    const Symbol *symbol = symbol_holding(&module->symbols, place->address);
    if (!symbol)
        return bare_place(places, place);
    char *name = display_name(symbol->name, 0);
    if (place->address == symbol->entry.st_value)
        return name;
    char *text = xformat("%s+0x%" PRIx64, name, place->address - symbol->entry.st_value);
    free(name);
    return text;
}

const char *name_of_object(TracePlaces *places, uint64_t value)
{
    uint32_t place = place_in(value);
    if (place == NONE) {
        snprintf(places->address, sizeof places->address, "0x%" PRIx64, value);
        return places->address;
    }
    char **text = &places->texts.items[TEXT_COUNT * (size_t)place + OBJECT_TEXT];
    if (!*text)
        *text = describe_object(places, &places->trace->places.items[place]);
    return *text;
}

const char *name_of_thread(TracePlaces *places, uint32_t thread)
{
    const TraceThread *known = &places->trace->threads.items[thread];
    if (!places->threads.items[thread])
        places->threads.items[thread] = xformat("%s[%u]", known->name, known->tid);
    return places->threads.items[thread];
}

const char *module_of_name(const Trace *trace, uint32_t name)
{
    uint32_t place = trace->names.items[name].place;
    return place == NONE ? NULL
                         : path_name(trace->modules.items[trace->places.items[place].module].path);
}

void note_stale_modules(const TracePlaces *places, StringVec *notes)
{
    for (size_t i = 0; i < places->trace->modules.count; i++)
        if (places->modules[i].is_tried && !places->modules[i].module)
            VEC_PUSH(notes, xformat("%s: is gone or has been rebuilt, so its call sites and locks "
                                    "are shown as addresses",
                                    places->trace->modules.items[i].path));
}
