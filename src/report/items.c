#include "report/items.h"

#include "os/file.h"

const char *const grouping_names[GROUPING_COUNT] = {
#define X(constant, name) [constant] = (name),
    GROUPINGS(X)
#undef X
};

typedef struct {
    Items *items;
    const Places *places;
    const bool *is_shown;
    Map known[GROUPING_COUNT];
    Map pairs;  // numbers a pair of numbers, so that a third can join them in one key
} Making;

static uint64_t key_of(Making *making, uint64_t first, uint32_t second)
{
    uint64_t *number = map_at(&making->pairs, first);
    if (!*number)
        *number = making->pairs.count;
    return *number << 32 | second;
}

static uint32_t intern(Making *making, uint64_t key, Item item)
{
    return VEC_INTERN(&making->items->items, &making->known[item.kind], key, item);
}

static void add_step(Making *making, uint64_t key, Item item, uint32_t level)
{
    VEC_PUSH(&making->items->steps, (ItemStep){intern(making, key, item), level});
}

static bool shows(const Making *making, uint32_t routine)
{
    return !making->is_shown || making->is_shown[routine];
}

Item function_item(const Places *places, uint32_t routine)
{
    const Routine *known = &places->routines.items[routine];
    return (Item){BY_FUNCTION, routine, routine, known->module, known->file, known->line};
}

static void add_function(Making *making, uint32_t routine, uint32_t level)
{
    add_step(making, routine, function_item(making->places, routine), level);
}

static void add_frames(Making *making, const CodePlace *place)
{
    const SourceFrame *frame = place_frames(making->places, place);
    for (uint32_t level = 0; level < place->frame_count; level++, frame++) {
        if (!shows(making, frame->routine))
            continue;
        Item line = {BY_LINE,       frame->routine, frame->routine,
                     place->module, frame->file,    frame->line};
        if (making->items->by == BY_LINE)
            add_step(making, key_of(making, (uint64_t)line.routine << 32 | line.file, line.line),
                     line, level);
        else
            add_function(making, frame->routine, level);
    }
}

static void add_loops(Making *making, const CodePlace *place)
{
    const CodeLoop *loops = making->places->loops.items;
    __auto_type steps = &making->items->steps;
    add_function(making, place_frames(making->places, place)->routine, NONE);
    size_t first = steps->count;
    for (uint32_t at = place->loop; at != NONE; at = loops[at].parent) {
        const CodeLoop *loop = &loops[at];
        add_step(making, at,
                 (Item){BY_LOOP, at, loop->owner, place->module, loop->file, loop->line}, NONE);
    }
    VEC_REVERSE_FROM(steps, first);
}

static void add_whole_place(Making *making, uint32_t index)
{
    const CodePlace *place = &making->places->places.items[index];
    const SourceFrame *frame = place_innermost(making->places, place);
    uint32_t module = place->module;
    if (making->items->by == BY_LOOP)
        add_loops(making, place);
    else if (making->items->by == BY_MODULE)
        add_step(making, module, (Item){BY_MODULE, module, NONE, module, NONE, 0}, NONE);
    else
        add_step(making, key_of(making, place->address, module),
                 (Item){BY_ADDRESS, index, place_frames(making->places, place)->routine, module,
                        frame->file, frame->line},
                 NONE);
}

static void add_path(Making *making, uint32_t index)
{
    Items *items = making->items;
    const CodePlace *place = &making->places->places.items[index];
    ItemPath path = {.first_step = (uint32_t)items->steps.count};
    if (items->by == BY_LOOP || items->by == BY_MODULE || items->by == BY_ADDRESS) {
        path.is_self = shows(making, place_frames(making->places, place)->routine);
        if (path.is_self)
            add_whole_place(making, index);
    } else {
        path.is_self = shows(making, place_innermost(making->places, place)->routine);
        add_frames(making, place);
    }
    path.step_count = (uint32_t)items->steps.count - path.first_step;
    VEC_PUSH(&items->paths, path);
}

void items_make(const Places *places, Grouping by, const bool *is_shown, Items *items)
{
    *items = (Items){.places = places, .by = by};
    Making making = {.items = items, .places = places, .is_shown = is_shown};
    for (uint32_t i = 0; i < places->places.count; i++)
        add_path(&making, i);
    const Recording *recording = places->recording;
    for (uint32_t i = 0; (by == BY_THREAD || by == BY_PROCESS) && i < recording->threads.count;
         i++) {
        uint32_t subject = by == BY_THREAD ? i : recording->threads.items[i].process;
        VEC_PUSH(&items->roots, intern(&making, subject, (Item){by, subject, NONE, NONE, NONE, 0}));
    }
    for (uint32_t i = 0; by == BY_STATE && i < STATE_COUNT; i++)
        VEC_PUSH(&items->roots, intern(&making, i, (Item){by, i, NONE, NONE, NONE, 0}));
    for (Grouping kind = 0; kind < GROUPING_COUNT; kind++)
        map_deinit(&making.known[kind]);
    map_deinit(&making.pairs);
}

void items_deinit(Items *items)
{
    VEC_FREE(&items->items);
    VEC_FREE(&items->steps);
    VEC_FREE(&items->paths);
    VEC_FREE(&items->roots);
}

const char *item_name(const Items *items, const Item *item)
{
    const Recording *recording = items->places->recording;
    if (item->kind == BY_THREAD)
        return recording->threads.items[item->subject].name;
    if (item->kind == BY_PROCESS)
        return recording->processes.items[item->subject].name;
    if (item->kind == BY_STATE)
        return state_names[item->subject];
    if (item->kind == BY_MODULE)
        return path_name(recording->modules.items[item->subject].path);
    return items->places->routines.items[item->routine].name;
}

uint64_t item_address(const Items *items, const Item *item)
{
    const Places *places = items->places;
    if (item->kind == BY_FUNCTION)
        return places->routines.items[item->subject].address;
    if (item->kind == BY_LOOP)
        return places->loops.items[item->subject].address;
    return item->kind == BY_ADDRESS ? places->places.items[item->subject].address : 0;
}
