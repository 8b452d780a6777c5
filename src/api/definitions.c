#include "api/definitions.h"

#include "api/sources.h"

#include <xxhash.h>

enum {
    MAX_REFERENCES = 16  // damage could make a cycle
};

// GCC gives a lambda no line, but does give one to the class that its `this` points to.
static Definition follow_references(Sources *sources, SourceUnit *unit, uint64_t offset)
{
    Definition found = {0};
    bool is_function = true;
    Die die = {0};
    for (int i = 0; i < MAX_REFERENCES && unit && die_read_at(unit, offset, &die); i++) {
        if (is_function)
            found.entry = XXH3_64bits_withSeed(&offset, sizeof offset, (uintptr_t)unit);
        if (!found.file && die_find(&die, DW_AT_decl_file))
            found.file =
                keep_text(sources, unit_file_path(unit, die_number(&die, DW_AT_decl_file)));
        if (!found.line)
            found.line = (uint32_t)die_number(&die, DW_AT_decl_line);
        const Attribute *next = die_origin(&die);
        if (!next && !found.line) {
            next = die_find(&die, is_function ? DW_AT_object_pointer : DW_AT_type);
            is_function = false;
        }
        unit = next ? attribute_target(unit, next, &offset) : NULL;
    }
    VEC_FREE(&die.attributes);
    return found.file && found.line ? found : (Definition){.entry = found.entry};
}

Definition definition_of(const HoneModule *module, uint64_t address, const HoneSource *source)
{
    Sources *sources = NULL;
    if (!succeeded(lock_sources(module, &sources)))
        return (Definition){0};
    Definition found = {0};
    SourcePoint point = source_point_at(&sources->map, address);
    if (point.row && point.scope) {
        const Scope *scope = point.scope;
        const HoneSource *at = source_of_point(sources, &point, address);
        for (; at != source && at->inlined_into && scope->depth > 0; at = at->inlined_into)
            scope = scope_parent(point.scopes, scope);
        found = follow_references(sources, point.scopes->unit, scope->entry);
    }
    unlock_sources(sources);
    return found;
}
