#include "dwarf/unit_scopes.h"

#include "dwarf/unit_lines.h"

enum {
    MAX_INLINE_DEPTH = 1000,
    // A copy refers to an abstract instance, and that to a declaration. Damage could make a cycle.
    MAX_REFERENCES = 8,
};

// Returns the scope of the entry's children; NONE within a function that has no code.
static uint32_t add_scope(UnitScopes *scopes, const Die *die, uint32_t parent)
{
    Scope scope = {die->offset, .parent = NONE};
    if (die->tag == DW_TAG_inlined_subroutine) {
        if (parent == NONE || scopes->scopes.items[parent].depth >= MAX_INLINE_DEPTH)
            return NONE;
        scope.parent = parent;
        scope.depth = scopes->scopes.items[parent].depth + 1;
        scope.call_file = (uint32_t)die_number(die, DW_AT_call_file);
        scope.call_line = (uint32_t)die_number(die, DW_AT_call_line);
        scope.call_column = (uint32_t)die_number(die, DW_AT_call_column);
    }
    uint32_t index = (uint32_t)scopes->scopes.count;
    size_t before = scopes->by_address.count;
    die_add_spans(scopes->unit, die, index, &scopes->by_address);
    if (scopes->by_address.count == before && scope.depth == 0)
        return NONE;
    if (scope.depth == 0)
        scope.address = scopes->by_address.items[before].start;
    VEC_PUSH(&scopes->scopes, scope);
    return index;
}

static void read_scopes(UnitScopes *scopes)
{
    const Unit *unit = &scopes->unit->unit;
    U32Vec outer = {0};
    uint32_t current = NONE;
    Die die = {0};
    for (Cursor in = unit->dies; cursor_left(&in) && die_read_if_function(unit, &in, &die);) {
        uint32_t inner = die.attributes.count ? add_scope(scopes, &die, current) : current;
        if (die.has_children) {
            VEC_PUSH(&outer, current);
            current = inner;
        } else if (die.tag == 0 && outer.count) {
            current = VEC_POP(&outer);
        }
    }
    VEC_FREE(&die.attributes);
    VEC_FREE(&outer);
    spans_flatten(&scopes->by_address);
}

UnitScopes *unit_scopes(SourceUnit *unit)
{
    if (!unit->scopes) {
        unit->scopes = xcalloc(1, sizeof *unit->scopes);
        unit->scopes->unit = unit;
        read_scopes(unit->scopes);
    }
    return unit->scopes;
}

void unit_scopes_destroy(UnitScopes *scopes)
{
    if (!scopes)
        return;
    VEC_FREE(&scopes->scopes);
    VEC_FREE(&scopes->by_address);
    free(scopes);
}

// An entry leaves out whatever is the same in the one that it refers to.
static void fill_in(SourceUnit *unit, const Die *die, bool with_place, Declaration *found)
{
    if (!found->name)
        found->name = attribute_string(unit, die_find(die, DW_AT_name));
    if (!found->linkage_name)
        found->linkage_name = attribute_string(unit, die_find(die, DW_AT_linkage_name));
    if (!found->linkage_name)
        found->linkage_name = attribute_string(unit, die_find(die, DW_AT_MIPS_linkage_name));
    if (!with_place)
        return;
    if (!found->file && die_find(die, DW_AT_decl_file))
        found->file = unit_file_path(unit, die_number(die, DW_AT_decl_file));
    if (!found->line)
        found->line = (uint32_t)die_number(die, DW_AT_decl_line);
    if (!found->column)
        found->column = (uint32_t)die_number(die, DW_AT_decl_column);
}

Declaration scope_declaration(const UnitScopes *scopes, const Scope *scope, bool with_place)
{
    Declaration found = {0};
    SourceUnit *unit = scopes->unit;
    uint64_t offset = scope->entry;
    Die die = {0};
    for (int i = 0; i < MAX_REFERENCES && unit && die_read_at(unit, offset, &die); i++) {
        fill_in(unit, &die, with_place, &found);
        const Attribute *next = die_origin(&die);
        unit = next ? attribute_target(unit, next, &offset) : NULL;
    }
    VEC_FREE(&die.attributes);
    return found;
}
