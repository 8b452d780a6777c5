// Walks the tree of each unit. Some subtrees are written more than once: a call site for each copy
// of its call, and a function for its old body and for each inlined one.
#include "rewrite/emit/debug/translation.h"

enum {
    MAX_DEPTH = 1000,
    STRETCHES_OF_FUNCTION = STRETCHES_OF_SOURCE & ~STRETCH_FALLBACK,
};

typedef struct {
    unsigned kinds;  // of the stretches that the entries describe
    unsigned depth;
    bool is_repeat;  // references go to the first
} Walk;

static bool translate_tree(UnitTranslation *unit, Cursor *in, Walk walk);

static bool read_die(UnitTranslation *unit, Cursor *in)
{
    size_t start = in->at;
    unit->all->failed |= !die_read(&unit->unit, in, &unit->die);
    return spend(unit->all, in->at - start + unit->die.attributes.count);
}

static void skip_children(UnitTranslation *unit, Cursor *in)
{
    for (size_t open = unit->die.has_children; open && read_die(unit, in);)
        open += unit->die.tag ? (size_t)unit->die.has_children : (size_t)-1;
}

// gdb takes each range of a callee for a possible entry, and gives up on tail calls and entry
// values when one is not. Given a declaration, it asks the symbol table instead.
static void note_callee(UnitTranslation *unit, uint64_t address)
{
    Translation *all = unit->all;
    const Image *image = output_image_at(all->map.output, address);
    const char *symbol = image ? image->function->symbol : NULL;
    if (symbol && *map_at(&all->name_counts, key_of_text(symbol)) == 1)
        VEC_PUSH(&unit->callees, {unit->die.offset, symbol});
}

static void declare_callees(UnitTranslation *unit)
{
    Die *die = &unit->die;
    VEC_EACH (callee, &unit->callees) {
        *map_at(&unit->all->references.callees, callee->offset) = unit->out->count;
        *die = (Die){.tag = DW_TAG_subprogram, .attributes = die->attributes};
        die->attributes.count = 0;
        VEC_PUSH(&die->attributes,
                 {DW_AT_linkage_name, DW_FORM_string, .bytes = (const uint8_t *)callee->symbol,
                  strlen(callee->symbol) + 1});
        die_set(die, DW_AT_declaration, DW_FORM_flag, true);
        write_die(unit);
    }
}

// Writes the entry that has been read, and then reads and writes its children.
static void write_tree(UnitTranslation *unit, Cursor *in, Walk walk)
{
    Buffer *out = unit->out;
    if (!walk.is_repeat)
        note_die_moved(&unit->all->references, unit->die.offset, out->count);
    size_t sibling = write_die(unit);
    if (unit->die.has_children) {
        unit->all->failed |= ++walk.depth > MAX_DEPTH;
        while (cursor_left(in) && translate_tree(unit, in, walk))
            continue;
        if (walk.depth == 1 && unit->has_call_sites)
            declare_callees(unit);
        buffer_uint(out, 0, 1);
    }
    if (sibling)
        store_uint(out->items + sibling, out->count - unit->start, 4);
}

static void repeat_function(UnitTranslation *unit, Cursor start, unsigned kinds, unsigned depth)
{
    if (!read_die(unit, &start) || !map_die(unit, kinds) || !unit->all->mapped.count)
        return;
    translate_addresses(unit, kinds);
    write_tree(unit, &start, (Walk){kinds, depth, .is_repeat = true});
}

static void repeat_for_instances(UnitTranslation *unit, Cursor start, uint64_t address,
                                 unsigned depth)
{
    const AddressMap *map = &unit->all->map;
    const Function *function = program_function_at(map->output->program, address);
    for (size_t i = function ? VEC_LOWER_BOUND(&map->instances, function->address) : SIZE_MAX;
         i < map->instances.count && map->instances.items[i].callee == function->address; i++) {
        unit->instance = map->instances.items[i].number;
        repeat_function(unit, start, STRETCH_COPY | STRETCH_LEAD_IN, depth);
    }
    unit->instance = 0;
}

static void translate_function(UnitTranslation *unit, Cursor *in, Cursor start, Walk walk)
{
    Translation *all = unit->all;
    bool has_code = map_die(unit, STRETCH_FALLBACK);
    bool has_fallback = all->mapped.count > 0;
    if (has_code && walk.is_repeat) {
        // A nested function has both its entries already.
        skip_children(unit, in);
        return;
    }
    uint64_t address = has_code ? all->entries.items[0].start : 0;
    if (has_code)
        note_callee(unit, address);
    translate_addresses(unit, walk.kinds);
    write_tree(unit, in, walk);
    if (has_fallback)
        repeat_function(unit, start, STRETCH_FALLBACK, walk.depth);
    if (has_code)
        repeat_for_instances(unit, start, address, walk.depth);
}

// The call is known by its return address, but clang gives a tail call's own address.
static uint32_t find_calls(UnitTranslation *unit, Walk walk, U64Vec *addresses)
{
    static const uint32_t names[] = {DW_AT_call_return_pc, DW_AT_low_pc, DW_AT_call_pc};
    const Attribute *attribute = NULL;
    for (size_t i = 0; !attribute && i < COUNT_OF(names); i++)
        attribute = die_find(&unit->die, names[i]);
    if (!attribute || !form_is_address(attribute->form) || !(walk.kinds & STRETCH_COPY))
        return 0;
    uint64_t old = attribute_address(&unit->unit, attribute);
    uint64_t point =
        attribute->name == DW_AT_call_pc ? map_point(&unit->all->map, old, unit->instance) : 0;
    if (point)
        VEC_PUSH(addresses, point);
    else if (attribute->name != DW_AT_call_pc)
        map_return(&unit->all->map, old, unit->instance, addresses);
    return attribute->name;
}

static void translate_call_site(UnitTranslation *unit, Cursor *in, Cursor start, Walk walk)
{
    U64Vec addresses = {0};
    uint32_t name = find_calls(unit, walk, &addresses);
    unit->has_call_sites = true;
    if (addresses.count == 0 && unit->instance)
        skip_children(unit, in);
    else if (addresses.count == 0)
        write_tree(unit, in, walk);
    VEC_EACH (address, &addresses) {
        *in = start;
        if (!read_die(unit, in))
            break;
        die_remove(&unit->die, DW_AT_call_pc);
        die_set(&unit->die, name, DW_FORM_addr, *address);
        write_tree(unit, in, walk);
        walk.is_repeat = true;
    }
    VEC_FREE(&addresses);
}

// False after the last of its siblings.
static bool translate_tree(UnitTranslation *unit, Cursor *in, Walk walk)
{
    Cursor start = *in;
    if (!read_die(unit, in) || unit->die.tag == 0)
        return false;
    if (unit->die.tag == DW_TAG_subprogram) {
        translate_function(unit, in, start, walk);
    } else if (unit->die.tag == DW_TAG_call_site || unit->die.tag == DW_TAG_GNU_call_site) {
        translate_call_site(unit, in, start, walk);
    } else {
        translate_addresses(unit, walk.kinds);
        write_tree(unit, in, walk);
    }
    return true;
}

static void write_unit_header(UnitTranslation *unit)
{
    const Unit *old = &unit->unit;
    Buffer *out = unit->out;
    buffer_uint(out, old->version, 2);
    if (old->version >= 5) {
        buffer_uint(out, old->type, 1);
        buffer_uint(out, DEBUG_ADDRESS_BYTES, 1);
    }
    buffer_uint(out, unit->abbreviations.out->count, old->offset_size);
    if (old->version < 5)
        buffer_uint(out, DEBUG_ADDRESS_BYTES, 1);
    if (old->type != DW_UT_type)
        return;
    buffer_uint(out, old->signature, 8);
    VEC_PUSH(&unit->all->references.from_unit,
             {old->offset + old->type_offset, out, out->count, .size = old->offset_size});
    buffer_uint(out, 0, old->offset_size);
}

static void translate_unit(UnitTranslation *unit)
{
    DieReferences *references = &unit->all->references;
    size_t contents = debug_start_contribution(unit->out, unit->unit.offset_size);
    write_unit_header(unit);
    Cursor in = unit->unit.dies;
    if (read_die(unit, &in) && unit->die.tag) {
        translate_root_addresses(unit);
        write_tree(unit, &in, (Walk){.kinds = STRETCHES_OF_FUNCTION});
    }
    debug_finish_contribution(unit->out, contents, unit->unit.offset_size);
    resolve_references(references, &references->from_unit, unit->start);
    finish_lists(unit);
    abbreviations_finish(&unit->abbreviations);
    map_deinit(&unit->location_lists);
    VEC_FREE(&unit->callees);
    VEC_FREE(&unit->die.attributes);
}

static void translate_section(Translation *all, DebugKind kind, Cursor in, Abbreviations *tables)
{
    while (cursor_left(&in) && !all->failed) {
        UnitTranslation unit = {all, .out = &all->new[kind], all->new[kind].count,
                                .abbreviations.out = &all->new[DEBUG_ABBREV]};
        all->failed = !unit_read(&all->old, kind, &in, tables, &unit.unit);
        if (!all->failed)
            translate_unit(&unit);
    }
}

void translate_units(Translation *all)
{
    VEC_EACH (function, &all->map.output->program->functions)
        if (function->symbol)
            ++*map_at(&all->name_counts, key_of_text(function->symbol));
    Abbreviations tables = {0};
    translate_section(all, DEBUG_INFO, all->old.bytes[DEBUG_INFO], &tables);
    // Its old offsets go on from those of .debug_info, so that one list of shifts serves both.
    Cursor types = all->old.bytes[DEBUG_TYPES];
    types.base = all->old.bytes[DEBUG_INFO].size;
    translate_section(all, DEBUG_TYPES, types, &tables);
    resolve_references(&all->references, &all->references.from_section, 0);
    abbreviations_deinit(&tables);
}
