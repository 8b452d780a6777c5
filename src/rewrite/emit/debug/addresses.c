// Translates the attributes that say where an entry's code is.
#include "rewrite/emit/debug/translation.h"

// Leaves them in `entries`.
static void read_die_ranges(UnitTranslation *unit)
{
    Translation *all = unit->all;
    const Unit *old = &unit->unit;
    const Attribute *low = die_find(&unit->die, DW_AT_low_pc);
    const Attribute *high = die_find(&unit->die, DW_AT_high_pc);
    const Attribute *list = die_find(&unit->die, DW_AT_ranges);
    all->entries.count = 0;
    if (list) {
        size_t size =
            list_read(old, LIST_OF_RANGES, list_offset(old, LIST_OF_RANGES, list), &all->entries);
        all->failed |= size == 0;
        spend(all, size);
    } else if (low && high) {
        uint64_t start = attribute_address(old, low);
        uint64_t end =
            form_is_address(high->form) ? attribute_address(old, high) : start + high->value;
        VEC_PUSH(&all->entries, {.start = start, end});
    }
    size_t kept = 0;
    VEC_EACH (entry, &all->entries)
        if (entry->start < entry->end && map_is_code(&all->map, entry->start))
            all->entries.items[kept++] = *entry;
    all->entries.count = kept;
}

bool map_die(UnitTranslation *unit, unsigned kinds)
{
    Translation *all = unit->all;
    read_die_ranges(unit);
    all->mapped.count = 0;
    for (size_t i = 0; i < all->entries.count && !all->failed; i++) {
        const ListEntry *entry = &all->entries.items[i];
        size_t before = all->mapped.count;
        map_instance_range(&all->map, (Range){entry->start, entry->end}, kinds, unit->instance,
                           &all->mapped);
        spend(all, all->mapped.count - before);
    }
    return all->entries.count > 0;
}

// Follows map_die, if that found something.
static uint64_t find_entry(const UnitTranslation *unit, unsigned kinds)
{
    const Translation *all = unit->all;
    const Image *image = output_image_at(all->map.output, all->entries.items[0].start);
    if (image && unit->die.tag == DW_TAG_subprogram && kinds & STRETCH_COPY) {
        uint64_t entry = unit->instance
                             ? map_point(&all->map, image->function->address, unit->instance)
                             : image_entry(image);
        if (entry)
            return entry;
    }
    VEC_EACH (range, &all->mapped)
        if (range->stretch->kind & (STRETCH_COPY | STRETCH_KEPT))
            return range->start;
    return all->mapped.items[0].start;
}

// gdb takes the start of the first range for the entry.
static void put_first(MappedRanges *ranges, uint64_t entry)
{
    size_t after = VEC_LOWER_BOUND(ranges, entry + 1);
    if (after == 0 || ranges->items[after - 1].end <= entry)
        return;
    Mapped found = ranges->items[after - 1];
    memmove(ranges->items + 1, ranges->items, (after - 1) * sizeof found);
    ranges->items[0] = (Mapped){.start = entry, found.end};
    if (found.start < entry)
        VEC_PUSH(ranges, {.start = found.start, entry});
}

static void set_range_list(UnitTranslation *unit)
{
    die_remove(&unit->die, DW_AT_high_pc);
    die_set(&unit->die, DW_AT_ranges, section_offset_form(&unit->unit),
            write_range_list(unit, &unit->all->mapped));
}

static void set_ranges(UnitTranslation *unit)
{
    Die *die = &unit->die;
    const MappedRanges *ranges = &unit->all->mapped;
    if (ranges->count != 1) {
        die_remove(die, DW_AT_low_pc);
        set_range_list(unit);
        return;
    }
    const Mapped *only = ranges->items;
    die_remove(die, DW_AT_ranges);
    die_set(die, DW_AT_low_pc, DW_FORM_addr, only->start);
    if (unit->unit.version < 4)
        die_set(die, DW_AT_high_pc, DW_FORM_addr, only->end);
    else
        die_set(die, DW_AT_high_pc, DW_FORM_data4, only->end - only->start);
}

static bool contains(const MappedRanges *ranges, uint64_t address)
{
    VEC_EACH (range, ranges)
        if (address >= range->start && address < range->end)
            return true;
    return false;
}

static void translate_scope(UnitTranslation *unit, unsigned kinds)
{
    Die *die = &unit->die;
    MappedRanges *ranges = &unit->all->mapped;
    uint64_t entry = ranges->count ? find_entry(unit, kinds) : 0;
    join_mapped(ranges);
    put_first(ranges, entry);
    set_ranges(unit);

    const Attribute *old = die_find(die, DW_AT_entry_pc);
    if (old && form_is_address(old->form)) {
        uint64_t given =
            map_point(&unit->all->map, attribute_address(&unit->unit, old), unit->instance);
        entry = contains(ranges, given) ? given : entry;
    }
    if (entry && (old || (ranges->count > 1 && die->tag == DW_TAG_subprogram)))
        die_set(die, DW_AT_entry_pc, DW_FORM_addr, entry);
    else
        die_remove(die, DW_AT_entry_pc);
}

static void translate_point(UnitTranslation *unit, uint32_t name, unsigned kinds)
{
    const Attribute *attribute = die_find(&unit->die, name);
    if (!attribute || !form_is_address(attribute->form))
        return;
    uint64_t old = attribute_address(&unit->unit, attribute);
    uint64_t new = kinds &STRETCH_COPY ? map_point(&unit->all->map, old, unit->instance) : old;
    if ((new == 0 && old != 0) || (new == old &&output_overwrites(unit->all->map.output, old)))
        die_remove(&unit->die, name);
    else
        die_set(&unit->die, name, DW_FORM_addr, new);
}

void translate_addresses(UnitTranslation *unit, unsigned kinds)
{
    if (map_die(unit, kinds) || die_find(&unit->die, DW_AT_ranges)) {
        translate_scope(unit, kinds);
    } else if (!die_find(&unit->die, DW_AT_high_pc)) {
        translate_point(unit, DW_AT_low_pc, kinds);
        translate_point(unit, DW_AT_entry_pc, kinds);
    }
}

static void write_aranges(UnitTranslation *unit)
{
    Buffer *out = &unit->all->new[DEBUG_ARANGES];
    uint8_t offset_size = unit->unit.offset_size;
    size_t start = debug_start_contribution(out, offset_size);
    buffer_uint(out, 2, 2);  // the version
    buffer_uint(out, unit->start, offset_size);
    buffer_uint(out, DEBUG_ADDRESS_BYTES, 1);
    buffer_uint(out, 0, 1);  // the size of a segment selector
    buffer_align(out, 2 * DEBUG_ADDRESS_BYTES);
    VEC_EACH (range, &unit->all->mapped) {
        buffer_uint(out, range->start, DEBUG_ADDRESS_BYTES);
        buffer_uint(out, range->end - range->start, DEBUG_ADDRESS_BYTES);
    }
    buffer_fill(out, 0, 2 * DEBUG_ADDRESS_BYTES);
    debug_finish_contribution(out, start, offset_size);
}

void translate_root_addresses(UnitTranslation *unit)
{
    Die *die = &unit->die;
    unit->instance = NONE;
    bool has_code = map_die(unit, STRETCHES_OF_SOURCE);
    unit->instance = 0;
    join_mapped(&unit->all->mapped);
    die_remove(die, DW_AT_entry_pc);
    die_remove(die, DW_AT_high_pc);
    if (has_code || die_find(die, DW_AT_ranges))
        set_range_list(unit);
    // The lists count from here.
    if (has_code || die_find(die, DW_AT_low_pc))
        die_set(die, DW_AT_low_pc, DW_FORM_addr, 0);
    if (has_code)
        write_aranges(unit);
}
