#include "rewrite/emit/debug/address_map.h"

enum {
    MAX_DROPPED_INSNS = 16,
};

static size_t first_reaching(const Stretches *list, uint64_t address)
{
    return VEC_LOWER_BOUND(list, address + 1);
}

static bool covers(const Stretch *stretch, uint64_t address)
{
    return address - stretch->origin < (stretch->is_exact ? stretch->size : 1);
}

static void map_through(const Stretches *list, Range old, unsigned kinds, uint32_t instance,
                        MappedRanges *out)
{
    for (size_t i = first_reaching(list, old.start); i < list->count; i++) {
        const Stretch *stretch = &list->items[i];
        uint64_t origin = MAX(old.start, stretch->origin);
        if (origin >= old.end)
            break;
        if (!(stretch->kind & kinds) || !covers(stretch, origin) ||
            (instance != NONE && stretch->instance != instance))
            continue;
        uint64_t end = stretch->size + (uint64_t)(kinds & STRETCH_GLUE ? 0 : stretch->tail);
        if (stretch->is_exact && old.end - stretch->origin < stretch->size)
            end = old.end - stretch->origin;
        VEC_PUSH(out, {stretch->address + (origin - stretch->origin), stretch->address + end,
                       origin, stretch});
    }
}

void map_instance_range(const AddressMap *map, Range old, unsigned kinds, uint32_t instance,
                        MappedRanges *out)
{
    if (kinds & (STRETCH_COPY - 1))
        map_through(&map->old, old, kinds, instance, out);
    if (kinds >= STRETCH_COPY)
        map_through(&map->copied, old, kinds, instance, out);
}

void map_range(const AddressMap *map, Range old, unsigned kinds, MappedRanges *out)
{
    map_instance_range(map, old, kinds, NONE, out);
}

void join_mapped(MappedRanges *ranges)
{
    VEC_SORT(ranges, compare_by_key);
    size_t count = 0;
    VEC_EACH (range, ranges) {
        Mapped *last = count ? &ranges->items[count - 1] : NULL;
        if (last && range->start <= last->end)
            last->end = MAX(last->end, range->end);
        else
            ranges->items[count++] = *range;
    }
    ranges->count = count;
}

static uint64_t first_copy_of(const Stretches *list, uint64_t address, uint32_t instance)
{
    for (size_t i = first_reaching(list, address);
         i < list->count && list->items[i].origin <= address; i++)
        if (list->items[i].kind == STRETCH_COPY && list->items[i].instance == instance &&
            covers(&list->items[i], address))
            return list->items[i].address + (address - list->items[i].origin);
    return 0;
}

uint64_t map_point(const AddressMap *map, uint64_t address, uint32_t instance)
{
    const Program *program = map->output->program;
    const Function *function = program_function_at(program, address);
    if (!function || !output_image_at(map->output, function->address))
        return address;
    uint64_t at = address;
    for (int i = 0; i < MAX_DROPPED_INSNS; i++) {
        uint64_t copy = first_copy_of(&map->copied, at, instance);
        if (copy)
            return copy;
        Insn insn;
        if (!elf_decode(&program->elf, map->decoder, at, &insn) ||
            (insn.form.flow != FLOW_NOP && insn.form.flow != FLOW_JUMP))
            break;
        at = insn.form.flow == FLOW_JUMP ? insn.target : insn_end(&insn);
    }
    return 0;
}

void map_return(const AddressMap *map, uint64_t address, uint32_t instance, U64Vec *out)
{
    const Stretches *list = &map->copied;
    for (size_t i = first_reaching(list, address - MAX_INSN_BYTES);
         i < list->count && list->items[i].origin < address; i++) {
        const Stretch *stretch = &list->items[i];
        uint64_t within = address - stretch->origin;
        if (stretch->instance != instance)
            continue;
        // A call that lost a prefix ends its stretch one byte early.
        if (stretch->is_exact && covers(stretch, address - MIN_CALL_BYTES))
            VEC_PUSH(out, stretch->address + MIN(within, stretch->size));
        else if (stretch->origin_size == within)
            VEC_PUSH(out, stretch->address + stretch->size);
    }
}
