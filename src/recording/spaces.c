#include "recording/spaces.h"

Space *spaces_at(Spaces *spaces, uint32_t pid)
{
    uint32_t number = VEC_INTERN(&spaces->all, &spaces->by_pid, pid, (Space){.program = NONE});
    return &spaces->all.items[number];
}

static void inherit(Spaces *spaces, uint32_t pid, uint32_t parent_pid)
{
    Space parent = *spaces_at(spaces, parent_pid);
    Space *child = spaces_at(spaces, pid);
    child->program = parent.program;
    child->mappings.count = 0;
    VEC_APPEND(&child->mappings, parent.mappings.items, parent.mappings.count);
}

void spaces_update(Spaces *spaces, const Event *event)
{
    if (event->kind == EVENT_EXEC)
        spaces_at(spaces, event->pid)->mappings.count = 0;
    else if (event->kind == EVENT_FORK && event->pid != event->parent)
        inherit(spaces, event->pid, event->parent);
}

void spaces_deinit(Spaces *spaces)
{
    VEC_EACH (space, &spaces->all)
        VEC_FREE(&space->mappings);
    VEC_FREE(&spaces->all);
    map_deinit(&spaces->by_pid);
}

// The index of the mapping that starts at `address`, or else of the next.
static size_t split_at(Space *space, uint64_t address)
{
    size_t at = VEC_LOWER_BOUND(&space->mappings, address);
    Mapping before = at ? space->mappings.items[at - 1] : (Mapping){0};
    uint64_t kept = address - before.address;
    if (kept >= before.size)
        return at;
    VEC_PUSH(&space->mappings, before);
    Mapping *items = space->mappings.items;
    memmove(items + at + 1, items + at, (space->mappings.count - 1 - at) * sizeof *items);
    items[at - 1].size = kept;
    items[at] = (Mapping){address, before.size - kept, before.offset + kept, before.module};
    return at;
}

void space_map(Space *space, const Event *event, uint32_t module)
{
    // Exec maps the program before the loader.
    if (space->mappings.count == 0)
        space->program = module;
    space->version++;
    size_t first = split_at(space, event->address);
    size_t end = split_at(space, event->address + event->size);
    size_t after = space->mappings.count - end;
    VEC_RESERVE(&space->mappings, first + 1 + after);
    Mapping *items = space->mappings.items;
    memmove(items + first + 1, items + end, after * sizeof *items);
    items[first] = (Mapping){event->address, event->size, event->offset, module};
    space->mappings.count = first + 1 + after;
}

const Mapping *space_find(const Space *space, uint64_t address)
{
    size_t after = VEC_LOWER_BOUND(&space->mappings, address + 1);
    const Mapping *mapping = after ? &space->mappings.items[after - 1] : NULL;
    return mapping && address - mapping->address < mapping->size ? mapping : NULL;
}
