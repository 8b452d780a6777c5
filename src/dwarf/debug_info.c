#include "dwarf/debug_info.h"

#include "base/sort.h"

enum {
    // Far above any compiler's. Attributes can take no bytes, so the input's size is no limit.
    MAX_ATTRIBUTES = 256
};

// The size of a form's number, which for a block is its length; 0 if it is not fixed.
static unsigned number_size(const Unit *unit, uint32_t form)
{
    static const uint8_t sizes[] = {
        [DW_FORM_data1] = 1,    [DW_FORM_data2] = 2,    [DW_FORM_data4] = 4,
        [DW_FORM_data8] = 8,    [DW_FORM_ref1] = 1,     [DW_FORM_ref2] = 2,
        [DW_FORM_ref4] = 4,     [DW_FORM_ref8] = 8,     [DW_FORM_strx1] = 1,
        [DW_FORM_strx2] = 2,    [DW_FORM_strx3] = 3,    [DW_FORM_strx4] = 4,
        [DW_FORM_addrx1] = 1,   [DW_FORM_addrx2] = 2,   [DW_FORM_addrx3] = 3,
        [DW_FORM_addrx4] = 4,   [DW_FORM_block1] = 1,   [DW_FORM_block2] = 2,
        [DW_FORM_block4] = 4,   [DW_FORM_flag] = 1,     [DW_FORM_ref_sup4] = 4,
        [DW_FORM_ref_sup8] = 8, [DW_FORM_ref_sig8] = 8, [DW_FORM_addr] = 8,
    };
    switch (form) {
    case DW_FORM_ref_addr:
        return unit_reference_size(unit);
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_sec_offset:
    case DW_FORM_GNU_ref_alt:
    case DW_FORM_GNU_strp_alt:
        return unit->offset_size;
    default:
        return form < COUNT_OF(sizes) ? sizes[form] : 0;
    }
}

static void add_to_fixed_size(Abbreviation *entry, uint32_t form)
{
    static const Unit common = {.version = 3, .offset_size = 4};
    unsigned size = form_is_block(form) ? 0 : number_size(&common, form);
    if (size && entry->fixed_size != NONE)
        entry->fixed_size += size;
    else if (form != DW_FORM_flag_present && form != DW_FORM_implicit_const)
        entry->fixed_size = NONE;
}

static bool read_abbreviation(Cursor *in, uint64_t code, Abbreviations *all)
{
    Abbreviation entry = {code, .first = all->attributes.count};
    entry.tag = (uint32_t)cursor_uleb(in);
    entry.has_children = cursor_uint(in, 1);
    for (;; entry.count++) {
        AttributeSpec attribute = {.name = (uint32_t)cursor_uleb(in)};
        attribute.form = (uint32_t)cursor_uleb(in);
        if (attribute.name == 0)
            break;
        if (attribute.form == DW_FORM_implicit_const)
            attribute.value = (uint64_t)cursor_sleb(in);
        VEC_PUSH(&all->attributes, attribute);
        add_to_fixed_size(&entry, attribute.form);
    }
    VEC_PUSH(&all->entries, entry);
    return !in->failed && entry.tag != 0 && entry.count <= MAX_ATTRIBUTES;
}

static bool read_table(Cursor in, uint64_t offset, Abbreviations *all)
{
    size_t first = all->entries.count;
    cursor_seek(&in, offset);
    for (uint64_t code; (code = cursor_uleb(&in)) != 0;)
        if (!read_abbreviation(&in, code, all))
            return false;
    size_t count = all->entries.count - first;
    if (count == 0)
        return false;
    sort_by_key(all->entries.items + first, count, sizeof(Abbreviation));
    *map_at(&all->tables, offset) = first | (uint64_t)count << 32;
    // Only tables that overlap add up to more than their section.
    all->bytes_read += in.at - offset;
    return all->bytes_read <= 2 * in.size;
}

static bool find_table(Unit *unit, uint64_t offset, Abbreviations *all)
{
    if (!map_find(&all->tables, offset) &&
        !read_table(unit->sections->bytes[DEBUG_ABBREV], offset, all))
        return false;
    uint64_t table = *map_at(&all->tables, offset);
    unit->first_abbreviation = (uint32_t)table;
    unit->abbreviation_count = table >> 32;
    return true;
}

static const Abbreviation *find_abbreviation(const Unit *unit, uint64_t code)
{
    const Abbreviation *table = unit->abbreviations->entries.items + unit->first_abbreviation;
    size_t count = unit->abbreviation_count;
    if (code <= count && table[code - 1].code == code)
        return &table[code - 1];
    size_t at = lower_bound(table, count, sizeof *table, code);
    return at < count && table[at].code == code ? &table[at] : NULL;
}

void abbreviations_deinit(Abbreviations *abbreviations)
{
    VEC_FREE(&abbreviations->entries);
    VEC_FREE(&abbreviations->attributes);
    map_deinit(&abbreviations->tables);
}

static bool read_unsized(Cursor *in, Attribute *attribute)
{
    switch (attribute->form) {
    case DW_FORM_udata:
    case DW_FORM_sdata:
    case DW_FORM_ref_udata:
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_GNU_str_index:
    case DW_FORM_GNU_addr_index:
    case DW_FORM_loclistx:
    case DW_FORM_rnglistx:
    case DW_FORM_block:
    case DW_FORM_exprloc:
        attribute->value = cursor_uleb(in);
        return true;
    case DW_FORM_string:
        cursor_string(in);
        return true;
    case DW_FORM_data16:
        cursor_take(in, 16);
        return true;
    default:
        return attribute->form == DW_FORM_flag_present || attribute->form == DW_FORM_implicit_const;
    }
}

bool attribute_read(const Unit *unit, Cursor *in, Attribute *attribute)
{
    if (attribute->form == DW_FORM_indirect)
        attribute->form = (uint32_t)cursor_uleb(in);
    size_t start = in->at;
    unsigned size = number_size(unit, attribute->form);
    if (size)
        attribute->value = cursor_uint(in, size);
    else if (!read_unsized(in, attribute))
        return false;
    if (form_is_block(attribute->form))
        cursor_take(in, attribute->value);
    attribute->bytes = in->data + start;
    attribute->size = in->at - start;
    return !in->failed;
}

static Attribute attribute_of(const Unit *unit, const Abbreviation *abbreviation, size_t index)
{
    const AttributeSpec *spec = &unit->abbreviations->attributes.items[abbreviation->first + index];
    return (Attribute){spec->name, spec->form, .value = spec->value};
}

static bool skip_attributes(const Unit *unit, Cursor *in, const Abbreviation *abbreviation)
{
    if (abbreviation->fixed_size != NONE && unit->offset_size == 4 && unit->version > 2)
        return cursor_take(in, abbreviation->fixed_size) != NULL;
    for (size_t i = 0; i < abbreviation->count; i++) {
        Attribute attribute = attribute_of(unit, abbreviation, i);
        if (!attribute_read(unit, in, &attribute))
            return false;
    }
    return true;
}

static bool read_entry(const Unit *unit, Cursor *in, bool only_functions, Die *die)
{
    die->offset = cursor_address(in);
    die->tag = 0;
    die->has_children = false;
    die->attributes.count = 0;
    uint64_t code = cursor_uleb(in);
    if (code == 0)
        return !in->failed;
    const Abbreviation *abbreviation = find_abbreviation(unit, code);
    if (!abbreviation)
        return false;
    die->tag = abbreviation->tag;
    die->has_children = abbreviation->has_children;
    if (only_functions && die->tag != DW_TAG_subprogram && die->tag != DW_TAG_inlined_subroutine)
        return skip_attributes(unit, in, abbreviation);
    VEC_RESERVE(&die->attributes, abbreviation->count);
    for (size_t i = 0; i < abbreviation->count; i++) {
        die->attributes.items[i] = attribute_of(unit, abbreviation, i);
        if (!attribute_read(unit, in, &die->attributes.items[i]))
            return false;
        die->attributes.count++;
    }
    return true;
}

bool die_read(const Unit *unit, Cursor *in, Die *die)
{
    return read_entry(unit, in, false, die);
}

bool die_read_if_function(const Unit *unit, Cursor *in, Die *die)
{
    return read_entry(unit, in, true, die);
}

Attribute *die_find(const Die *die, uint32_t name)
{
    VEC_EACH (attribute, &die->attributes)
        if (attribute->name == name)
            return attribute;
    return NULL;
}

static uint64_t value_of(const Die *die, uint32_t name)
{
    const Attribute *attribute = die_find(die, name);
    return attribute ? attribute->value : 0;
}

static bool read_root(Unit *unit)
{
    Cursor in = unit->dies;
    Die root = {0};
    bool ok = die_read(unit, &in, &root);
    unit->is_skeleton = unit->type == DW_UT_skeleton || die_find(&root, DW_AT_GNU_dwo_name);
    unit->signature |= value_of(&root, DW_AT_GNU_dwo_id);
    unit->addr_base = value_of(&root, DW_AT_addr_base) | value_of(&root, DW_AT_GNU_addr_base);
    unit->rnglists_base = value_of(&root, DW_AT_rnglists_base);
    unit->loclists_base = value_of(&root, DW_AT_loclists_base);
    const Attribute *low = die_find(&root, DW_AT_low_pc);
    unit->base_address = low ? attribute_address(unit, low) : 0;
    VEC_FREE(&root.attributes);
    return ok;
}

bool unit_read_any(const DebugSections *sections, DebugKind kind, Cursor *in,
                   Abbreviations *abbreviations, Unit *unit)
{
    *unit = (Unit){sections, abbreviations, .offset = cursor_address(in)};
    unit->dies = debug_read_contribution(in, &unit->offset_size);
    unit->end = cursor_address(in);
    Cursor *header = &unit->dies;
    unit->version = (uint16_t)cursor_uint(header, 2);
    uint64_t address_size = 0;
    unit->type = kind == DEBUG_TYPES ? DW_UT_type : DW_UT_compile;
    if (unit->version >= 5) {
        unit->type = (uint8_t)cursor_uint(header, 1);
        address_size = cursor_uint(header, 1);
    }
    uint64_t table = cursor_uint(header, unit->offset_size);
    if (unit->version < 5)
        address_size = cursor_uint(header, 1);
    if (unit->type == DW_UT_type || unit->type >= DW_UT_skeleton)
        unit->signature = cursor_uint(header, 8);
    if (unit->type == DW_UT_type || unit->type == DW_UT_split_type)
        unit->type_offset = cursor_uint(header, unit->offset_size);
    return !header->failed && unit->version >= 2 && unit->version <= 5 &&
           address_size == DEBUG_ADDRESS_BYTES && unit->type <= DW_UT_split_type &&
           find_table(unit, table, abbreviations) && read_root(unit);
}

bool unit_read(const DebugSections *sections, DebugKind kind, Cursor *in,
               Abbreviations *abbreviations, Unit *unit)
{
    return unit_read_any(sections, kind, in, abbreviations, unit) && !unit->is_skeleton &&
           unit->type <= DW_UT_partial;
}

bool form_is_address(uint32_t form)
{
    return form == DW_FORM_addr || form == DW_FORM_addrx || form == DW_FORM_GNU_addr_index ||
           (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
}

bool form_is_block(uint32_t form)
{
    return form == DW_FORM_exprloc || form == DW_FORM_block || form == DW_FORM_block1 ||
           form == DW_FORM_block2 || form == DW_FORM_block4;
}

bool form_is_unit_reference(uint32_t form)
{
    return form >= DW_FORM_ref1 && form <= DW_FORM_ref_udata;
}

uint64_t unit_indexed_address(const Unit *unit, uint64_t index)
{
    Cursor in = unit->sections->bytes[DEBUG_ADDR];
    cursor_seek(&in, unit->addr_base + index * DEBUG_ADDRESS_BYTES);
    return cursor_uint(&in, DEBUG_ADDRESS_BYTES);
}

uint64_t attribute_address(const Unit *unit, const Attribute *attribute)
{
    return attribute->form == DW_FORM_addr ? attribute->value
                                           : unit_indexed_address(unit, attribute->value);
}

Cursor attribute_block(const Attribute *attribute)
{
    return cursor_over(attribute->bytes + attribute->size - attribute->value, attribute->value, 0);
}
