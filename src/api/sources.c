// From addresses and functions to places in the source, and back.
#include "api/sources.h"

#include "base/hash.h"
#include "text/names.h"

#define UNKNOWN_FILE "??"

const char *keep_text(Sources *sources, const char *text)
{
    if (!text)
        return NULL;
    for (uint64_t key = key_of_text(text);; key++) {
        uint64_t *kept = map_at(&sources->texts, key);
        if (!*kept)
            *kept = (uintptr_t)xstrdup(text);
        if (strcmp((const char *)*kept, text) == 0)
            return (const char *)*kept;
    }
}

const HoneSource *keep_source(Sources *sources, HoneSource source)
{
    HoneSource *kept = xcalloc(1, sizeof *kept);
    *kept = source;
    VEC_PUSH(&sources->made, kept);
    return kept;
}

static const char *keep_file(Sources *sources, SourceUnit *unit, uint32_t number)
{
    const char *path = unit_file_path(unit, number);
    return keep_text(sources, path ? path : UNKNOWN_FILE);
}

// Many scopes are copies of one function, and demangling is slow.
static const char *keep_display_name(Sources *sources, const char *symbol)
{
    uint64_t *known = map_at(&sources->scope_names, (uintptr_t)symbol);
    if (!*known) {
        char *name = display_name(symbol, 0);
        *known = (uintptr_t)keep_text(sources, name);
        free(name);
    }
    return (const char *)*known;
}

static const char *symbol_at(const Sources *sources, uint64_t address)
{
    const Function *function =
        program_function_at(&module_outline(sources->module)->program, address);
    return function ? function->symbol : NULL;
}

static const char *name_scope(Sources *sources, const SourcePoint *point, const Scope *scope)
{
    Declaration names = scope_declaration(point->scopes, scope, false);
    const char *symbol = names.linkage_name;
    // GCC records no linkage name for what is local to its file.
    if (!symbol && scope->depth == 0 && language_of(sources, point->unit) == HONE_LANGUAGE_CXX)
        symbol = symbol_at(sources, scope->address);
    if (symbol && (!names.name || mangling_of(symbol) != MANGLING_NONE))
        return keep_display_name(sources, symbol);
    return keep_text(sources, names.name);
}

static const char *scope_name(Sources *sources, const SourcePoint *point, const Scope *scope)
{
    const uint64_t *known = map_find(&sources->scope_names, (uintptr_t)scope);
    const char *name = known ? (const char *)*known : name_scope(sources, point, scope);
    *map_at(&sources->scope_names, (uintptr_t)scope) = (uintptr_t)name;
    return name;
}

// The call that the scope was inlined at, or NULL.
static const HoneSource *call_of(Sources *sources, const SourcePoint *point, const Scope *scope)
{
    const Scope *caller = scope_parent(point->scopes, scope);
    const uint64_t *known = map_find(&sources->by_call, (uintptr_t)scope);
    if (!caller || known)
        return known ? (const HoneSource *)*known : NULL;
    HoneSource source = {keep_file(sources, point->unit, scope->call_file),
                         .line = scope->call_line, scope->call_column};
    source.function = scope_name(sources, point, caller);
    source.inlined_into = call_of(sources, point, caller);
    const HoneSource *call = keep_source(sources, source);
    *map_at(&sources->by_call, (uintptr_t)scope) = (uintptr_t)call;
    return call;
}

static const HoneSource *source_in_scope(Sources *sources, const SourcePoint *point,
                                         uint64_t address)
{
    const LineRow *row = point->row;
    HoneSource source = {keep_file(sources, point->unit, row->file), .line = row->line,
                         row->column};
    if (point->scope) {
        source.function = scope_name(sources, point, point->scope);
        source.inlined_into = call_of(sources, point, point->scope);
    } else if (symbol_at(sources, address)) {
        source.function = keep_display_name(sources, symbol_at(sources, address));
    }
    return keep_source(sources, source);
}

const HoneSource *source_of_point(Sources *sources, const SourcePoint *point, uint64_t address)
{
    uint64_t *known = map_at(&sources->by_address, point->since);
    if (!*known)
        *known = (uintptr_t)source_in_scope(sources, point, address);
    return (const HoneSource *)*known;
}

HoneError *hone_source_at(const HoneModule *module, HoneFileAddress address,
                          const HoneSource **source)
{
    *source = NULL;
    Sources *sources = NULL;
    API_TRY(check_address(module, address));
    API_TRY(lock_sources(module, &sources));
    SourcePoint point = source_point_at(&sources->map, address.value);
    HoneError *error = point.row ? NULL : explain_no_line(sources, point.unit, address.value);
    if (point.row)
        *source = source_of_point(sources, &point, address.value);
    unlock_sources(sources);
    return error;
}

static const HoneSource *definition_at(Sources *sources, const SourcePoint *point, uint64_t address)
{
    const HoneSource *first = source_of_point(sources, point, address);
    while (first->inlined_into)
        first = first->inlined_into;
    const Scope *scope = point->scope;
    while (scope && scope->depth > 0)
        scope = scope_parent(point->scopes, scope);
    Declaration found = scope ? scope_declaration(point->scopes, scope, true) : (Declaration){0};
    if (!found.file || !found.line)
        return first;
    return keep_source(sources, (HoneSource){keep_text(sources, found.file), first->function, NULL,
                                             found.line, found.column});
}

HoneError *hone_function_source(const HoneFunction *function, const HoneSource **source)
{
    *source = NULL;
    Sources *sources = NULL;
    API_TRY(lock_sources(function->module, &sources));
    uint64_t address = hone_function_address(function).value;
    SourcePoint point = source_point_at(&sources->map, address);
    HoneError *error = point.row ? NULL : explain_no_line(sources, point.unit, address);
    if (point.row) {
        uint64_t *known = map_at(&sources->by_function, address);
        if (!*known)
            *known = (uintptr_t)definition_at(sources, &point, address);
        *source = (const HoneSource *)*known;
    }
    unlock_sources(sources);
    return error;
}
