// Writes one entry, with the offsets in its attributes translated.
#include "rewrite/emit/debug/translation.h"

void die_set(Die *die, uint32_t name, uint32_t form, uint64_t value)
{
    Attribute attribute = {name, form, .value = value};
    Attribute *old = die_find(die, name);
    if (old)
        *old = attribute;
    else
        VEC_PUSH(&die->attributes, attribute);
}

void die_remove(Die *die, uint32_t name)
{
    size_t kept = 0;
    VEC_EACH (attribute, &die->attributes)
        if (attribute->name != name)
            die->attributes.items[kept++] = *attribute;
    die->attributes.count = kept;
}

uint32_t section_offset_form(const Unit *unit)
{
    if (unit->version >= 4)
        return DW_FORM_sec_offset;
    return unit->offset_size == 8 ? DW_FORM_data8 : DW_FORM_data4;
}

// Views number the rows at one address, and the new lists are not reached through tables.
static bool is_dropped(const Attribute *attribute)
{
    switch (attribute->name) {
    case DW_AT_GNU_locviews:
    case DW_AT_GNU_entry_view:
    case DW_AT_GNU_pubnames:
    case DW_AT_GNU_pubtypes:
    case DW_AT_rnglists_base:
    case DW_AT_loclists_base:
    case DW_AT_start_scope:
        return true;
    default:
        return attribute->name == DW_AT_sibling && !form_is_unit_reference(attribute->form);
    }
}

static bool is_location_list(const Unit *unit, const Attribute *attribute)
{
    switch (attribute->name) {
    case DW_AT_location:
    case DW_AT_frame_base:
    case DW_AT_string_length:
    case DW_AT_return_addr:
    case DW_AT_static_link:
    case DW_AT_segment:
    case DW_AT_use_location:
    case DW_AT_vtable_elem_location:
        return attribute_is_list(unit, attribute);
    case DW_AT_data_member_location:
        return unit->version >= 4 && attribute_is_list(unit, attribute);
    default:
        return false;
    }
}

static bool is_expression(const Unit *unit, const Attribute *attribute)
{
    if (unit->version >= 4)
        return attribute->form == DW_FORM_exprloc;
    return form_is_block(attribute->form) && attribute->name != DW_AT_const_value &&
           attribute->name != DW_AT_discr_list;
}

static void translate_attribute(UnitTranslation *unit, Attribute *attribute)
{
    uint32_t name = attribute->name;
    if (form_is_unit_reference(attribute->form)) {
        *attribute = (Attribute){name, DW_FORM_ref4, .value = attribute->value};
    } else if (is_location_list(&unit->unit, attribute)) {
        *attribute = (Attribute){name, section_offset_form(&unit->unit),
                                 .value = translate_location_list(unit, attribute)};
    } else if (name == DW_AT_stmt_list) {
        const uint64_t *table = map_find(&unit->all->line_tables, attribute->value);
        unit->all->failed |= !table;
        *attribute =
            (Attribute){name, section_offset_form(&unit->unit), .value = table ? *table : 0};
    }
}

static void write_made_up(UnitTranslation *unit, const Attribute *attribute)
{
    unsigned size = 4;
    if (attribute->form == DW_FORM_addr || attribute->form == DW_FORM_data8)
        size = 8;
    else if (attribute->form == DW_FORM_sec_offset)
        size = unit->unit.offset_size;
    else if (attribute->form == DW_FORM_flag)
        size = 1;
    buffer_uint(unit->out, attribute->value, size);
}

static void note_reference(UnitTranslation *unit, const Attribute *attribute, size_t at)
{
    DieReferences *references = &unit->all->references;
    DieReference reference = {attribute->value, unit->out, at,
                              .size = (uint8_t)(unit->out->count - at)};
    reference.is_callee =
        attribute->name == DW_AT_call_origin ||
        (attribute->name == DW_AT_abstract_origin && unit->die.tag == DW_TAG_GNU_call_site);
    if (attribute->form == DW_FORM_ref_addr) {
        VEC_PUSH(&references->from_section, reference);
    } else {
        unit->all->failed |= reference.target >= unit->unit.end - unit->unit.offset;
        reference.target += unit->unit.offset;
        VEC_PUSH(&references->from_unit, reference);
    }
}

size_t write_die(UnitTranslation *unit)
{
    Attributes *attributes = &unit->die.attributes;
    size_t kept = 0;
    VEC_EACH (attribute, attributes) {
        if (is_dropped(attribute))
            continue;
        translate_attribute(unit, attribute);
        attributes->items[kept++] = *attribute;
    }
    attributes->count = kept;

    Buffer *out = unit->out;
    buffer_uleb(out, abbreviation_for(&unit->abbreviations, &unit->die));
    size_t sibling = 0;
    VEC_EACH (attribute, attributes) {
        size_t at = out->count;
        if (attribute->bytes)
            buffer_bytes(out, attribute->bytes, attribute->size);
        else
            write_made_up(unit, attribute);
        if (attribute->name == DW_AT_sibling)
            sibling = at;
        else if (attribute->form == DW_FORM_ref4 || attribute->form == DW_FORM_ref_addr)
            note_reference(unit, attribute, at);
        else if (attribute->bytes && is_expression(&unit->unit, attribute))
            note_expression(&unit->all->references, &unit->unit, attribute_block(attribute), out);
    }
    return sibling;
}
