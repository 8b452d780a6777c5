// Opens a module's debug information, or says why there is none; and lists its units.
#include "api/sources.h"

#include <inttypes.h>

static bool names_other_file(const HoneModule *module)
{
    return module->search.file && !file_is_same(module->search.file, module_elf(module)->path);
}

static HoneError *explain_no_debug_file(const HoneModule *module, const DebugFile *debug)
{
    const char *path = module->path;
    if (debug->path)
        return api_error(HONE_NO_DEBUG_INFO, "%s: its debug file %s has symbols but no lines", path,
                         debug->path);
    if (debug->mismatch)
        return api_error(HONE_DEBUG_FILE_MISMATCH,
                         "%s: the debug file %s is for another build; get the one that matches",
                         path, debug->mismatch);
    if (debug->problem)
        return api_error(HONE_BAD_DEBUG_INFO, "%s: %s", path, debug->problem->message);
    if (names_other_file(module))
        return api_error(HONE_NO_DEBUG_INFO, "%s: the debug file %s does not exist", path,
                         module->search.file);
    const char *servers = getenv("DEBUGINFOD_URLS");
    if (module->search.use_debuginfod)
        return api_error(HONE_NO_DEBUG_INFO, "%s: has no debug information, and %s", path,
                         servers && servers[0] ? "no debuginfod server gave any"
                                               : "$DEBUGINFOD_URLS names no server");
    return api_error(HONE_NO_DEBUG_INFO,
                     "%s: has no debug information; build it with -g, or install its debug package",
                     path);
}

static HoneError *open_map(Sources *sources)
{
    const HoneModule *module = sources->module;
    const ElfFile *holder = module_elf(module);
    if (!has_dwarf(holder) || names_other_file(module)) {
        const DebugFile *debug = module_debug_file(module);
        holder = &debug->elf;
        if (!has_dwarf(holder))
            return explain_no_debug_file(module, debug);
    }
    sources->path = holder->path;
    const SourceMap *map = &sources->map;
    if (source_map_open(module_elf(module), holder, &module->search, &sources->map))
        return NULL;
    if (map->shared_file.mismatch && map->missing_shared)
        return api_error(HONE_DEBUG_FILE_MISMATCH, "%s: needs %s, but that is for another build",
                         holder->path, map->shared_file.mismatch);
    if (map->missing_shared)
        return api_error(HONE_BAD_DEBUG_INFO, "%s: needs %s, which is missing", holder->path,
                         map->missing_shared);
    return api_error(HONE_BAD_DEBUG_INFO, "%s: its debug information is damaged", holder->path);
}

static HoneUnit *unit_outside(const Sources *sources, const SourceUnit *unit)
{
    return &sources->units.items[VEC_LOWER_BOUND(&sources->units, unit->offset)];
}

static Sources *sources_create(HoneModule *module)
{
    Sources *sources = xcalloc(1, sizeof *sources);
    sources->module = module;
    sources->problem = open_map(sources);
    VEC_EACH (unit, &sources->map.dwarf.units)
        if (unit->is_compile_unit)
            VEC_PUSH(&sources->units, {unit->offset, module, .unit = unit});
    VEC_EACH (span, &sources->map.units) {
        HoneUnit *unit = unit_outside(sources, source_span_unit(&sources->map, span));
        VEC_PUSH(&unit->ranges, {{span->start}, {span->end}});
    }
    return sources;
}

void sources_destroy(Sources *sources)
{
    if (!sources)
        return;
    VEC_EACH (unit, &sources->units) {
        VEC_FREE(&unit->ranges);
        free(unit->path);
    }
    VEC_EACH (source, &sources->made)
        free(*source);
    for (size_t i = 0; i < sources->texts.capacity; i++)
        free((char *)sources->texts.slots[i].value);
    VEC_FREE(&sources->units);
    VEC_FREE(&sources->made);
    map_deinit(&sources->texts);
    map_deinit(&sources->scope_names);
    map_deinit(&sources->by_call);
    map_deinit(&sources->by_function);
    map_deinit(&sources->by_address);
    source_map_close(&sources->map);
    hone_error_free(sources->problem);
    free(sources);
}

HoneError *lock_sources(const HoneModule *module, Sources **sources)
{
    HoneModule *own = (HoneModule *)module;
    pthread_mutex_lock(&own->sources_lock);
    if (!own->sources)
        own->sources = sources_create(own);
    *sources = own->sources;
    const HoneError *problem = own->sources->problem;
    if (!problem)
        return NULL;
    unlock_sources(own->sources);
    return api_error(hone_error_code(problem), "%s", hone_error_message(problem));
}

void unlock_sources(Sources *sources)
{
    pthread_mutex_unlock(&sources->module->sources_lock);
}

HoneError *explain_no_line(const Sources *sources, const SourceUnit *unit, uint64_t address)
{
    const char *path = sources->module->path;
    if (!span_at(&sources->map.code, address))
        return api_error(HONE_NO_LINE, "%s: 0x%" PRIx64 " is not code", path, address);
    if (unit ? unit->lines->is_damaged : sources->map.dwarf.has_damaged_unit)
        return api_error(HONE_BAD_DEBUG_INFO,
                         "%s: the debug information for 0x%" PRIx64 " is damaged", sources->path,
                         address);
    return api_error(HONE_NO_LINE,
                     "%s: 0x%" PRIx64 " has no line; it is padding, or code built without -g", path,
                     address);
}

HoneError *hone_module_debug_file(const HoneModule *module, const char **path)
{
    *path = NULL;
    Sources *sources = NULL;
    API_TRY(lock_sources(module, &sources));
    *path = sources->path;
    unlock_sources(sources);
    return NULL;
}

const HoneUnit *hone_module_unit(const HoneModule *module, size_t index)
{
    Sources *sources = NULL;
    if (!succeeded(lock_sources(module, &sources)))
        return NULL;
    unlock_sources(sources);
    return index < sources->units.count ? &sources->units.items[index] : NULL;
}

HoneError *hone_unit_at(const HoneModule *module, HoneFileAddress address, const HoneUnit **unit)
{
    *unit = NULL;
    Sources *sources = NULL;
    API_TRY(check_address(module, address));
    API_TRY(lock_sources(module, &sources));
    const SourceUnit *inner = source_unit_at(&sources->map, address.value);
    unlock_sources(sources);
    if (!inner)
        return explain_no_line(sources, NULL, address.value);
    *unit = unit_outside(sources, inner);
    return NULL;
}

const char *hone_unit_path(const HoneUnit *unit)
{
    HoneUnit *own = (HoneUnit *)unit;
    pthread_mutex_lock(&own->module->sources_lock);
    if (!own->path) {
        const char *name = unit_with_entries(&own->module->sources->map.package, own->unit)->name;
        own->path = name ? source_path_join(own->unit->folder, name) : xstrdup("");
    }
    pthread_mutex_unlock(&own->module->sources_lock);
    return own->path;
}

HoneLanguage language_of(Sources *sources, SourceUnit *unit)
{
    // Some are newer than the system's dwarf.h.
    enum {
        LANG_CXX_17 = 0x2a,
        LANG_CXX_20 = 0x2b,
        LANG_C17 = 0x2c,
        LANG_FORTRAN_18 = 0x2d,
        LANG_ASSEMBLY = 0x31,
    };
    switch (unit_with_entries(&sources->map.package, unit)->language) {
    case DW_LANG_C:
    case DW_LANG_C89:
    case DW_LANG_C99:
    case DW_LANG_C11:
    case LANG_C17:
        return HONE_LANGUAGE_C;
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
    case LANG_CXX_17:
    case LANG_CXX_20:
        return HONE_LANGUAGE_CXX;
    case DW_LANG_Fortran77:
    case DW_LANG_Fortran90:
    case DW_LANG_Fortran95:
    case DW_LANG_Fortran03:
    case DW_LANG_Fortran08:
    case LANG_FORTRAN_18:
        return HONE_LANGUAGE_FORTRAN;
    case DW_LANG_Rust:
        return HONE_LANGUAGE_RUST;
    case DW_LANG_Mips_Assembler:
    case LANG_ASSEMBLY:
        return HONE_LANGUAGE_ASSEMBLY;
    default:
        return HONE_LANGUAGE_OTHER;
    }
}

HoneLanguage hone_unit_language(const HoneUnit *unit)
{
    pthread_mutex_lock(&unit->module->sources_lock);
    HoneLanguage language = language_of(unit->module->sources, unit->unit);
    pthread_mutex_unlock(&unit->module->sources_lock);
    return language;
}

const HoneRange *hone_unit_range(const HoneUnit *unit, size_t index)
{
    return index < unit->ranges.count ? &unit->ranges.items[index] : NULL;
}
