#include "trace/tables/places.h"

#include "api/error.h"
#include "elf/debug_file.h"
#include "text/names.h"

#include <inttypes.h>
#include <stdio.h>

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
    VEC_ZEROED(&places->texts, 2 * trace->places.count);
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
        const char *id = hone_module_build_id(module->module);
        if (strcmp(id ? id : "", recorded->build_id) != 0) {
            hone_module_close(module->module);
            module->module = NULL;
        }
    }
    module->is_tried = true;
    return module;
}

static char *bare_place(const TracePlaces *places, const TracePlace *place)
{
    return xformat("%s+0x%" PRIx64, path_name(places->trace->modules.items[place->module].path),
                   place->address);
}

static char *describe_site(TracePlaces *places, const TracePlace *place)
{
    const HoneModule *module = open_module(places, place->module)->module;
    HoneFileAddress call = hone_file_address(place->address - 1);
    const HoneFunction *function = NULL;
    const HoneSource *source = NULL;
    if (!module || !succeeded(hone_function_at(module, call, &function)))
        return bare_place(places, place);
    if (succeeded(hone_source_at(module, call, &source))) {
        // The wrappers in system headers say nothing of which call this is.
        while (source->inlined_into && (strncmp(source->file, "/usr/include/", 13) == 0 ||
                                        strstr(source->file, "/hone/trace.h")))
            source = source->inlined_into;
        return xformat("%s (%s:%u)",
                       source->function ? source->function : hone_function_name(function),
                       path_name(source->file), source->line);
    }
    uint64_t start = hone_function_address(function).value;
    if (!hone_function_symbol(function) || place->address < start)
        return bare_place(places, place);
    return xformat("%s+0x%" PRIx64, hone_function_name(function), place->address - start);
}

const char *name_of_site(TracePlaces *places, uint32_t site)
{
    if (site == NONE)
        return NULL;
    char **text = &places->texts.items[2 * (size_t)site];
    if (!*text)
        *text = describe_site(places, &places->trace->places.items[site]);
    return *text;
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
    char **text = &places->texts.items[2 * (size_t)place + 1];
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
