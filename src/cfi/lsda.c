#include "cfi/lsda.h"

#include "cfi/pointer.h"

enum {
    MAX_TYPES = 1 << 16,
    // Sites share their chains, so a small table could name billions of actions and types.
    MAX_STEPS = 1 << 16,
    MAX_STEPS_PER_SITE = 256,  // on top of that, on average
};

// One step along a chain of actions. `next` is 0 at the end.
typedef struct {
    int64_t filter;
    uint32_t next;
    size_t end;
    bool failed;
} Action;

static Action read_action(Cursor actions, uint32_t action)
{
    cursor_seek(&actions, action - 1);
    Action step = {.filter = cursor_sleb(&actions)};
    uint64_t link_at = actions.at;
    uint64_t link = (uint64_t)cursor_sleb(&actions);
    step.next = link ? (uint32_t)(link_at + link + 1) : 0;
    step.end = actions.at;
    step.failed = actions.failed || (link && link_at + link >= MIN(actions.size, INT32_MAX)) ||
                  !fits_int32(step.filter);
    return step;
}

typedef struct {
    Cursor actions, specifications;  // unbounded
    size_t actions_end, specifications_end;
    uint64_t type_count;
    int64_t steps_left;
} Extent;

// A negative filter is a list of type numbers, as in `throw (A, B)`.
static bool measure_specification(Extent *extent, int64_t filter)
{
    Cursor list = extent->specifications;
    cursor_seek(&list, (uint64_t)(-filter - 1));
    for (uint64_t type = 1; type && --extent->steps_left >= 0;) {
        type = cursor_uleb(&list);
        extent->type_count = MAX(extent->type_count, type);
    }
    extent->specifications_end = MAX(extent->specifications_end, list.at);
    return !list.failed && extent->steps_left >= 0;
}

static bool measure_chain(Extent *extent, uint32_t action)
{
    while (action) {
        Action step = read_action(extent->actions, action);
        if (step.failed || --extent->steps_left < 0)
            return false;
        extent->actions_end = MAX(extent->actions_end, step.end);
        if (step.filter > 0)
            extent->type_count = MAX(extent->type_count, (uint64_t)step.filter);
        if (step.filter < 0 && !measure_specification(extent, step.filter))
            return false;
        action = step.next;
    }
    return true;
}

static bool read_sites(Cursor *in, const Fde *fde, uint64_t pad_base, Lsda *lsda)
{
    uint8_t encoding = (uint8_t)cursor_uint(in, 1);
    uint64_t size = cursor_uleb(in);
    Cursor table = cursor_slice(in, size);
    for (uint64_t end = 0; cursor_left(&table) && !table.failed;) {
        uint64_t start = read_pointer(&table, encoding);
        uint64_t length = read_pointer(&table, encoding);
        uint64_t pad = read_pointer(&table, encoding);
        uint64_t action = cursor_uleb(&table);
        if (start < end || !range_fits(start, length, MAX_ADDRESS) || action > INT32_MAX)
            return false;
        end = start + length;
        // Tables made for split functions run on into the sites of the next part.
        if (start < fde->size)
            VEC_PUSH(&lsda->sites, {fde->start + start, fde->start + MIN(end, fde->size),
                                    pad ? pad_base + pad : 0, pad ? (uint32_t)action : 0});
    }
    return !table.failed && !(encoding & POINTER_BASE_MASK);
}

static bool read_types(const ElfFile *elf, uint64_t end, uint8_t encoding, uint64_t count,
                       Lsda *lsda)
{
    unsigned size = pointer_size(encoding);
    if (count > 0 && (size == 0 || count > MAX_TYPES || !lsda->has_types))
        return false;
    // Absolute pointers in a position-independent file are filled in by the loader.
    if (count > 0 && elf_is_position_independent(elf) && !pointer_is_relative(encoding))
        return false;
    for (uint64_t number = 1; number <= count; number++) {
        Cursor field = elf_bytes_at(elf, end - number * size);
        VEC_PUSH(&lsda->types, read_pointer(&field, encoding));
        if (field.failed)
            return false;
    }
    return true;
}

bool lsda_read(const ElfFile *elf, const Fde *fde, Lsda *lsda)
{
    *lsda = (Lsda){0};
    Cursor in = elf_bytes_at(elf, fde->lsda);
    uint8_t base_encoding = (uint8_t)cursor_uint(&in, 1);
    uint64_t pad_base =
        base_encoding == DW_EH_PE_omit ? fde->start : read_pointer(&in, base_encoding);
    uint8_t type_encoding = (uint8_t)cursor_uint(&in, 1);
    lsda->has_types = type_encoding != DW_EH_PE_omit;
    lsda->types_are_indirect = lsda->has_types && (type_encoding & DW_EH_PE_indirect);
    uint64_t types_end = lsda->has_types ? cursor_uleb(&in) : 0;
    types_end += cursor_address(&in);
    if (!read_sites(&in, fde, pad_base, lsda) || in.failed)
        return false;

    Extent extent = {.actions = cursor_slice(&in, cursor_left(&in)),
                     .steps_left = MAX_STEPS + MAX_STEPS_PER_SITE * (int64_t)lsda->sites.count};
    if (lsda->has_types)
        extent.specifications = elf_bytes_at(elf, types_end);
    VEC_EACH (site, &lsda->sites)
        if (!measure_chain(&extent, site->action))
            return false;
    lsda->actions = cursor_slice(&extent.actions, extent.actions_end);
    lsda->specifications = cursor_slice(&extent.specifications, extent.specifications_end);
    return read_types(elf, types_end, type_encoding, extent.type_count, lsda);
}

void lsda_deinit(Lsda *lsda)
{
    VEC_FREE(&lsda->sites);
    VEC_FREE(&lsda->types);
    *lsda = (Lsda){0};
}

size_t lsda_write(const Lsda *lsda, const CallSite *sites, size_t count, Buffer *out)
{
    Buffer table = {0};
    for (size_t i = 0; i < count; i++) {
        const CallSite *site = &sites[i];
        buffer_uleb(&table, site->start);
        buffer_uleb(&table, site->end - site->start);
        buffer_uleb(&table, site->pad);
        buffer_uleb(&table, site->action);
    }
    buffer_uint(out, DW_EH_PE_omit, 1);
    if (lsda->has_types) {
        buffer_uint(out, POINTER_RELATIVE_32 | (lsda->types_are_indirect ? DW_EH_PE_indirect : 0),
                    1);
        buffer_uleb(out, 1 + uleb_size(table.count) + table.count + lsda->actions.size +
                             4 * lsda->types.count);
    } else {
        buffer_uint(out, DW_EH_PE_omit, 1);
    }
    buffer_uint(out, DW_EH_PE_uleb128, 1);
    buffer_uleb(out, table.count);
    buffer_bytes(out, table.items, table.count);
    buffer_bytes(out, lsda->actions.data, lsda->actions.size);
    buffer_fill(out, 0, 4 * lsda->types.count);
    size_t types_end = out->count;
    buffer_bytes(out, lsda->specifications.data, lsda->specifications.size);
    VEC_FREE(&table);
    return types_end;
}

static bool same_type(const Lsda *a, const Lsda *b, uint64_t number)
{
    return number <= MIN(a->types.count, b->types.count) &&
           a->types.items[number - 1] == b->types.items[number - 1] &&
           a->types_are_indirect == b->types_are_indirect;
}

static bool same_filter(const Lsda *a, const Lsda *b, int64_t filter)
{
    if (filter >= 0)
        return filter == 0 || same_type(a, b, (uint64_t)filter);
    Cursor first = a->specifications;
    Cursor second = b->specifications;
    cursor_seek(&first, (uint64_t)(-filter - 1));
    cursor_seek(&second, (uint64_t)(-filter - 1));
    for (;;) {
        uint64_t type = cursor_uleb(&first);
        if (type != cursor_uleb(&second) || first.failed || second.failed)
            return false;
        if (type == 0 || !same_type(a, b, type))
            return type == 0;
    }
}

bool lsda_same_action(const Lsda *a, uint32_t action_a, const Lsda *b, uint32_t action_b)
{
    // A chain with more links than the table has bytes is a loop.
    for (size_t length = 0; action_a && action_b && length < a->actions.size; length++) {
        Action first = read_action(a->actions, action_a);
        Action second = read_action(b->actions, action_b);
        if (first.failed || second.failed || first.filter != second.filter ||
            !same_filter(a, b, first.filter))
            return false;
        action_a = first.next;
        action_b = second.next;
    }
    return action_a == 0 && action_b == 0;
}
