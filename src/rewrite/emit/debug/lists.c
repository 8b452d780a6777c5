// Writes a unit's range lists and location lists.
#include "rewrite/emit/debug/translation.h"

static ListWriter start_list(UnitTranslation *unit, ListKind kind)
{
    Buffer *out = &unit->all->new[list_section(&unit->unit, kind)];
    if (unit->unit.version >= 5 && !unit->list_starts[kind])
        unit->list_starts[kind] = list_write_header(out, unit->unit.offset_size);
    return (ListWriter){out, kind, .version = unit->unit.version};
}

void finish_lists(UnitTranslation *unit)
{
    for (ListKind kind = 0; kind < LIST_KIND_COUNT; kind++)
        if (unit->list_starts[kind])
            debug_finish_contribution(&unit->all->new[list_section(&unit->unit, kind)],
                                      unit->list_starts[kind], unit->unit.offset_size);
}

uint64_t write_range_list(UnitTranslation *unit, const MappedRanges *ranges)
{
    ListWriter writer = start_list(unit, LIST_OF_RANGES);
    uint64_t offset = writer.out->count;
    VEC_EACH (range, ranges)
        list_write_entry(&writer, &(ListEntry){.start = range->start, range->end});
    list_write_end(&writer);
    return offset;
}

static void write_location(UnitTranslation *unit, ListWriter *writer, const ListEntry *entry)
{
    if (!spend(unit->all, 1 + entry->expression.size))
        return;
    list_write_entry(writer, entry);
    note_expression(&unit->all->references, &unit->unit, entry->expression, writer->out);
}

static void write_old_location(UnitTranslation *unit, ListWriter *writer, const ListEntry *entry)
{
    if (entry->is_default ||
        (entry->start <= entry->end && map_is_code(&unit->all->map, entry->start)))
        write_location(unit, writer, entry);
}

static void write_new_locations(UnitTranslation *unit, ListWriter *writer, ListEntry entry)
{
    Translation *all = unit->all;
    all->mapped.count = 0;
    // An empty range at a function's entry gives a parameter's value on arrival.
    const Image *image = output_image_at(all->map.output, entry.start);
    if (image && entry.start == entry.end)
        VEC_PUSH(&all->mapped, {.start = image_entry(image), image_entry(image)});
    if (map_is_code(&all->map, entry.start))
        map_range(&all->map, (Range){entry.start, entry.end},
                  STRETCH_COPY | STRETCH_LEAD_IN | STRETCH_GLUE, &all->mapped);
    spend(all, all->mapped.count);
    join_mapped(&all->mapped);
    VEC_EACH (range, &all->mapped) {
        entry.start = range->start;
        entry.end = range->end;
        write_location(unit, writer, &entry);
    }
}

uint64_t translate_location_list(UnitTranslation *unit, const Attribute *attribute)
{
    Translation *all = unit->all;
    uint64_t old = list_offset(&unit->unit, LIST_OF_LOCATIONS, attribute);
    const uint64_t *known = map_find(&unit->location_lists, old);
    if (known)
        return *known;
    size_t size = list_read(&unit->unit, LIST_OF_LOCATIONS, old, &all->entries);
    all->failed |= size == 0;
    ListWriter writer = start_list(unit, LIST_OF_LOCATIONS);
    uint64_t offset = *map_at(&unit->location_lists, old) = writer.out->count;
    for (size_t i = 0; i < all->entries.count && !all->failed; i++)
        write_new_locations(unit, &writer, all->entries.items[i]);
    VEC_EACH (entry, &all->entries)
        write_old_location(unit, &writer, entry);
    list_write_end(&writer);
    spend(all, size);
    return offset;
}
