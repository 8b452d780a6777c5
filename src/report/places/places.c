#include "report/places/places.h"

#include "api/definitions.h"
#include "base/hash.h"
#include "os/file.h"
#include "text/names.h"

#include <ctype.h>
#include <unistd.h>

static uint64_t key_of(const char *name, uint32_t module, uint32_t file)
{
    return key_of_text(name) + ((uint64_t)module << 32 | file);
}

uint32_t places_add_file(Places *places, const char *path)
{
    if (!path || !*path)
        return NONE;
    return VEC_INTERN(&places->files, &places->files_by_name, key_of_text(path), xstrdup(path));
}

static uint32_t add_routine(Places *places, Routine routine)
{
    uint64_t *first = map_at(&places->routines_by_name, key_of(routine.name, routine.module, 0));
    VEC_PUSH(&places->routines, routine);
    if (*first)
        places->routines.items[*first - 1].has_namesake = VEC_LAST(&places->routines).has_namesake =
            true;
    else
        *first = places->routines.count;
    return (uint32_t)places->routines.count - 1;
}

// The demangler writes a suffix as " [clone .part.0]".
static size_t length_before(const char *name, const char *const *suffixes)
{
    static const char clone[] = " [clone ";
    size_t length = strlen(name);
    if (strstr(name, "._omp_fn."))
        return length;
    for (; *suffixes; suffixes++) {
        const char *found = strstr(name, *suffixes);
        if (found && found != name && !isalpha((unsigned char)found[strlen(*suffixes)]))
            length = MIN(length, (size_t)(found - name));
    }
    size_t extra = strlen(clone);
    bool is_bracketed = length > extra && strncmp(name + length - extra, clone, extra) == 0;
    return is_bracketed ? length - extra : length;
}

// GCC splits a function into f and f.part.0, and specializes it as f.constprop.0 or f.isra.0.
static size_t length_without_clone(const char *name)
{
    return length_before(name,
                         (const char *const[]){".part.", ".constprop.", ".isra.", ".cold", NULL});
}

// Link-time optimization numbers static functions, and differently in each build.
static size_t length_as_in_source(const char *name)
{
    size_t length = length_before(name, (const char *const[]){".lto_priv.", ".llvm.", NULL});
    return MIN(length, length_without_clone(name));
}

static SourceLanguage language_of(const HoneFunction *function)
{
    HoneLanguage language = hone_function_language(function);
    if (language == HONE_LANGUAGE_C || language == HONE_LANGUAGE_CXX)
        return LANGUAGE_C;
    return language == HONE_LANGUAGE_FORTRAN ? LANGUAGE_FORTRAN : LANGUAGE_OTHER;
}

static Routine describe_function(Places *places, uint32_t module, const HoneFunction *function)
{
    const char *name = hone_function_name(function);
    const char *symbol = hone_function_symbol(function);
    Routine routine = {.name = xformat("%.*s", (int)length_as_in_source(name), name),
                       .symbol = symbol ? xstrdup(symbol) : NULL,
                       .address = hone_function_address(function).value,
                       .module = module,
                       .file = NONE};
    const HoneSource *source = NULL;
    if (places->detail == DETAIL_FUNCTIONS)
        return routine;
    routine.language = language_of(function);
    if (succeeded(hone_function_source(function, &source))) {
        routine.file = places_add_file(places, source->file);
        routine.line = source->line;
    }
    return routine;
}

static bool is_clone(const Routine *routine)
{
    return routine->symbol && routine->symbol[length_without_clone(routine->symbol)];
}

static void routine_deinit(Routine *routine)
{
    free(routine->name);
    free(routine->symbol);
}

// Static functions may share a name. Without a source file to go by, they are taken to differ.
static uint32_t join_or_add(Places *places, Routine routine)
{
    uint64_t *number =
        map_at(&places->routines_by_source, key_of(routine.name, routine.module, routine.file));
    if (!*number)
        *number = places->routines.count + 1;
    if (*number > places->routines.count)
        return add_routine(places, routine);
    Routine *known = &places->routines.items[*number - 1];
    if (routine.file == NONE && !is_clone(known) && !is_clone(&routine))
        return add_routine(places, routine);
    if (is_clone(known) && !is_clone(&routine)) {
        routine.has_namesake = known->has_namesake;
        routine_deinit(known);
        *known = routine;
    } else {
        routine_deinit(&routine);
    }
    return (uint32_t)(*number - 1);
}

// Units may spell the folder of a header in different ways.
static uint64_t definition_key(const char *name, uint32_t module, Definition definition)
{
    return key_of(name, module, definition.line) ^ key_of_text(path_name(definition.file)) << 1;
}

static void note_definition(Places *places, uint32_t index, Definition definition)
{
    const Routine *routine = &places->routines.items[index];
    if (definition.entry)
        *map_at(&places->routines_by_definition, definition.entry) = index;
    if (definition.line)
        *map_at(&places->routines_by_definition,
                definition_key(routine->name, routine->module, definition)) = index;
}

uint32_t places_add_function(Places *places, uint32_t module, const HoneFunction *function)
{
    uint64_t *number = map_at(&places->routines_by_code, (uintptr_t)function);
    if (*number)
        return (uint32_t)(*number - 1);
    uint32_t routine = join_or_add(places, describe_function(places, module, function));
    *number = routine + 1;
    if (places->detail == DETAIL_INLINES)
        note_definition(places, routine,
                        definition_of(hone_function_module(function),
                                      hone_function_address(function).value, NULL));
    return routine;
}

// For code that is named by the recording, or not at all.
static uint32_t add_symbol(Places *places, uint32_t module, uint64_t address)
{
    const RecordedModule *owner = &places->recording->modules.items[module];
    const RecordedSymbol *symbol = recorded_symbol_at(owner, address);
    // A JIT may compile a function again at another address.
    bool by_name = symbol && owner->kind == CODE_JIT;
    uint64_t key = symbol ? (uintptr_t)symbol : (uintptr_t)owner;
    uint64_t *number =
        map_at(&places->routines_by_code, by_name ? key_of(symbol->name, module, 0) : key);
    if (!*number) {
        Routine routine = {.name = symbol ? display_name(symbol->name, 0) : xstrdup("[unknown]"),
                           .symbol = symbol ? xstrdup(symbol->name) : NULL,
                           .address = symbol && owner->kind != CODE_NAMES ? symbol->address : 0,
                           .module = module,
                           .file = NONE};
        if (owner->kind == CODE_KERNEL)
            routine.name[length_as_in_source(routine.name)] = '\0';
        *number = join_or_add(places, routine) + 1;
    }
    return (uint32_t)(*number - 1);
}

static CodePlace find_function(Places *places, const StackFrame *frame)
{
    const RecordedModule *recorded = &places->recording->modules.items[frame->module];
    const OpenModule *module = &places->modules.items[frame->module];
    CodePlace place = {.address = frame_site(frame), .module = frame->module, .loop = NONE};
    HoneFileAddress address = {place.address};
    if (!module->code || (recorded->has_offsets && !succeeded(hone_offset_to_address(
                                                       module->code, place.address, &address))))
        return place;
    place.address = address.value;
    if (succeeded(hone_function_at(module->code, address, &place.function)))
        places_add_function(places, place.module, place.function);
    return place;
}

static const char *inlined_name(const HoneSource *source)
{
    return source->function ? source->function : "[inlined]";
}

static uint32_t find_inlined(const Places *places, uint32_t module, const char *name,
                             Definition definition)
{
    const Map *defined = &places->routines_by_definition;
    const uint64_t *index = map_find(defined, definition.entry);
    if (!index && definition.line)
        index = map_find(defined, definition_key(name, module, definition));
    if (index || definition.line)
        return index ? (uint32_t)*index : NONE;
    const uint64_t *number = map_find(&places->routines_by_name, key_of(name, module, 0));
    return number ? (uint32_t)(*number - 1) : NONE;
}

// Each inlined copy has a call of its own, which stands for it in the map.
uint32_t places_inlined_routine(Places *places, uint32_t module, uint64_t address,
                                const HoneSource *source)
{
    uint64_t *number = map_at(&places->routines_by_code, (uintptr_t)source->inlined_into);
    if (!*number) {
        Definition definition = definition_of(places->modules.items[module].code, address, source);
        *number = (uint64_t)find_inlined(places, module, inlined_name(source), definition) + 1;
    }
    return (uint32_t)(*number - 1);
}

uint32_t places_sampled_routine(const Places *places, const HoneSource *source)
{
    const uint64_t *number = map_find(&places->routines_by_code, (uintptr_t)source->inlined_into);
    return number ? (uint32_t)(*number - 1) : NONE;
}

static uint32_t add_inlined(Places *places, const CodePlace *place, uint32_t host,
                            const HoneSource *source)
{
    uint32_t routine = places_inlined_routine(places, place->module, place->address, source);
    if (routine != NONE)
        return routine;
    Definition definition =
        definition_of(places->modules.items[place->module].code, place->address, source);
    routine = add_routine(
        places,
        (Routine){.name = xstrdup(inlined_name(source)),
                  .module = place->module,
                  .file = places_add_file(places, definition.line ? definition.file : source->file),
                  .line = definition.line,
                  .language = places->routines.items[host].language,
                  .is_inlined = true});
    note_definition(places, routine, definition);
    *map_at(&places->routines_by_code, (uintptr_t)source->inlined_into) = routine + 1;
    return routine;
}

static void find_frames(Places *places, CodePlace *place)
{
    uint32_t host = place->function ? places_add_function(places, place->module, place->function)
                                    : add_symbol(places, place->module, place->address);
    const HoneModule *code = places->modules.items[place->module].code;
    const HoneSource *source = NULL;
    if (code && places->detail != DETAIL_FUNCTIONS)
        succeeded(hone_source_at(code, hone_file_address(place->address), &source));
    place->first_frame = (uint32_t)places->frames.count;
    if (!source)
        VEC_PUSH(&places->frames, (SourceFrame){host, NONE, 0});
    while (source) {
        const HoneSource *call = call_of_whole(code, place->address, source);
        if (!call || places->detail == DETAIL_INLINES) {
            uint32_t routine = call ? add_inlined(places, place, host, source) : host;
            VEC_PUSH(&places->frames,
                     (SourceFrame){routine, places_add_file(places, source->file), source->line});
        }
        source = call;
    }
    place->frame_count = (uint32_t)places->frames.count - place->first_frame;
    VEC_REVERSE_FROM(&places->frames, place->first_frame);
}

void places_find(const Recording *recording, Detail detail, Places *places)
{
    *places = (Places){.recording = recording, .detail = detail};
    places_open_modules(places);
    VEC_EACH (frame, &recording->frames)
        VEC_PUSH(&places->places, find_function(places, frame));
    // Only now can inlined code join the function's own copy, if that ran.
    VEC_EACH (place, &places->places)
        find_frames(places, place);
    places_join_parts(places);
}

void places_deinit(Places *places)
{
    VEC_EACH (place, &places->places)
        free(place->instruction);
    VEC_EACH (routine, &places->routines)
        routine_deinit(routine);
    VEC_EACH (module, &places->modules) {
        hone_module_close(module->code);
        if (module->debug_fd > 0)
            close(module->debug_fd);
    }
    VEC_FREE(&places->places);
    VEC_FREE(&places->frames);
    VEC_FREE(&places->routines);
    VEC_FREE(&places->loops);
    VEC_FREE(&places->modules);
    string_vec_free(&places->files);
    string_vec_free(&places->warnings);
    map_deinit(&places->files_by_name);
    map_deinit(&places->routines_by_code);
    map_deinit(&places->routines_by_name);
    map_deinit(&places->routines_by_source);
    map_deinit(&places->routines_by_definition);
}
