#include "report/annotate/annotation.h"

enum {
    // Lines further from the definition than this are not the function's own.
    MAX_FUNCTION_LINES = 100000,
    // If the line of the definition is not known, the listing starts a little early.
    LEADING_LINES = 3,
};

void annotator_init(Annotator *annotator, const Selection *selection, Places *places)
{
    *annotator = (Annotator){.places = places};
    breakdown_make(selection, places, BY_FUNCTION, NULL, NULL, &annotator->functions);
    breakdown_make(selection, places, BY_LINE, NULL, NULL, &annotator->lines);
    breakdown_make(selection, places, BY_LOOP, NULL, NULL, &annotator->loops);
    breakdown_make(selection, places, BY_ADDRESS, NULL, NULL, &annotator->addresses);
}

void annotator_deinit(Annotator *annotator)
{
    breakdown_deinit(&annotator->functions);
    breakdown_deinit(&annotator->lines);
    breakdown_deinit(&annotator->loops);
    breakdown_deinit(&annotator->addresses);
}

typedef struct {
    Annotator *annotator;
    Places *places;
    Annotation *annotation;
    const Routine *routine;
    Map addresses, loops, lines;  // to an item of that breakdown, from 1; 0 for a line of no cost
} Annotating;

static uint64_t line_key(uint32_t file, uint32_t line)
{
    return (uint64_t)file << 32 | line;
}

// Nested loops may start at one address.
static uint64_t loop_key(const CodeLoop *loop)
{
    return loop->address << 16 ^ loop->depth;
}

static void index_costs(Annotating *annotating)
{
    const Annotator *annotator = annotating->annotator;
    const Places *places = annotating->places;
    uint32_t routine = annotating->annotation->routine;
    uint32_t module = annotating->routine->module;
    const Item *items = annotator->functions.items.items.items;
    for (size_t i = 0; i < annotator->functions.items.items.count; i++)
        if (items[i].routine == routine)
            annotating->annotation->cost = annotator->functions.costs[i];
    items = annotator->lines.items.items.items;
    for (size_t i = 0; i < annotator->lines.items.items.count; i++)
        if (items[i].routine == routine && items[i].file != NONE && items[i].line)
            *map_at(&annotating->lines, line_key(items[i].file, items[i].line)) = i + 1;
    items = annotator->loops.items.items.items;
    for (size_t i = 0; i < annotator->loops.items.items.count; i++)
        if (items[i].kind == BY_LOOP && items[i].module == module)
            *map_at(&annotating->loops, loop_key(&places->loops.items[items[i].subject])) = i + 1;
}

static ItemCost cost_in(const Breakdown *breakdown, const Map *numbers, uint64_t key)
{
    const uint64_t *number = map_find(numbers, key);
    return number && *number ? breakdown->costs[*number - 1] : (ItemCost){0};
}

// The routine's own frame among those inlined at an instruction, or NULL.
static const HoneSource *own_frame(const Annotating *annotating, uint32_t host, uint64_t address,
                                   const HoneSource *source)
{
    for (; source && source->inlined_into; source = source->inlined_into)
        if (annotating->places->detail == DETAIL_INLINES &&
            places_inlined_routine(annotating->places, annotating->routine->module, address,
                                   source) == annotating->annotation->routine)
            return source;
    return host == annotating->annotation->routine ? source : NULL;
}

static void add_loops(Annotating *annotating, const HoneCfg *cfg, uint32_t host)
{
    Annotation *annotation = annotating->annotation;
    uint32_t first = (uint32_t)annotation->loops.count;
    const HoneLoop *found = NULL;
    for (size_t i = 0; (found = hone_cfg_loop(cfg, i)); i++) {
        CodeLoop loop = describe_loop(annotating->places, found, host, first);
        VEC_PUSH(&annotation->loops,
                 (AnnotatedLoop){loop, cost_in(&annotating->annotator->loops, &annotating->loops,
                                               loop_key(&loop))});
    }
}

static void add_block(Annotating *annotating, const HoneFunction *function, const HoneBlock *block,
                      AnnotatedInstruction added)
{
    const HoneInstruction *instruction = NULL;
    for (size_t i = 0; (instruction = hone_block_instruction(block, i)); i++) {
        const HoneSource *source = NULL;
        succeeded(hone_source_at(hone_function_module(function), instruction->address, &source));
        const HoneSource *own =
            own_frame(annotating, added.host, instruction->address.value, source);
        if (!own && added.host != annotating->annotation->routine)
            continue;
        uint32_t own_file = own ? places_add_file(annotating->places, own->file) : NONE;
        if (own_file != NONE && own->line)
            map_at(&annotating->lines, line_key(own_file, own->line));
        added.address = instruction->address.value;
        added.text = instruction_text(function, instruction);
        added.file = places_add_file(annotating->places, source ? source->file : NULL);
        added.line = source ? source->line : 0;
        added.cost =
            cost_in(&annotating->annotator->addresses, &annotating->addresses, added.address);
        VEC_PUSH(&annotating->annotation->instructions, added);
    }
}

static void add_function(Annotating *annotating, const CodePlace *place)
{
    HoneCfg *cfg = NULL;
    if (!succeeded(hone_cfg_create(place->function, &cfg)))
        return;
    uint32_t host = place_frames(annotating->places, place)->routine;
    uint32_t first_loop = (uint32_t)annotating->annotation->loops.count;
    add_loops(annotating, cfg, host);
    const HoneBlock *block = NULL;
    for (size_t i = 0; (block = hone_cfg_block(cfg, i)); i++) {
        const HoneLoop *loop = hone_block_loop(block);
        add_block(annotating, place->function, block,
                  (AnnotatedInstruction){.host = host,
                                         .loop = loop ? first_loop + (uint32_t)hone_loop_index(loop)
                                                      : NONE});
    }
    hone_cfg_free(cfg);
}

typedef struct {
    uint64_t address;
    const CodePlace *place;
} Host;

static void add_code(Annotating *annotating)
{
    const Places *places = annotating->places;
    const Breakdown *addresses = &annotating->annotator->addresses;
    bool *is_chosen = xcalloc(places->routines.count, sizeof *is_chosen);
    is_chosen[annotating->annotation->routine] = true;
    VEC(Host) hosts = {0};
    for (size_t i = 0; i < addresses->items.items.count; i++) {
        const CodePlace *place = &places->places.items[addresses->items.items.items[i].subject];
        if (!place->function || !addresses->costs[i].total.samples ||
            !place_has_any(places, place, is_chosen))
            continue;
        *map_at(&annotating->addresses, place->address) = i + 1;
        VEC_PUSH(&hosts, (Host){hone_function_address(place->function).value, place});
    }
    VEC_SORT(&hosts, compare_by_key);
    VEC_EACH (host, &hosts)
        if (host == hosts.items || host->address != host[-1].address)
            add_function(annotating, host->place);
    VEC_FREE(&hosts);
    free(is_chosen);
}

static void add_line(Annotating *annotating, uint32_t file, uint32_t line)
{
    ItemCost cost =
        cost_in(&annotating->annotator->lines, &annotating->lines, line_key(file, line));
    VEC_PUSH(&annotating->annotation->lines, (AnnotatedLine){file, line, cost});
}

static void add_lines(Annotating *annotating)
{
    const Routine *routine = annotating->routine;
    U64Vec keys = {0};
    for (size_t i = 0; i < annotating->lines.capacity; i++)
        if (annotating->lines.slots[i].used)
            VEC_PUSH(&keys, annotating->lines.slots[i].key);
    u64_vec_sort_unique(&keys);
    uint32_t first = routine->line;
    uint32_t count = 0;
    VEC_EACH (key, &keys) {
        uint32_t line = (uint32_t)*key;
        if (!first && *key >> 32 == routine->file)
            first = line - MIN(line - 1, LEADING_LINES);
        if (*key >> 32 == routine->file && line >= first && line - first < MAX_FUNCTION_LINES)
            count = line - first + 1;
    }
    for (uint32_t i = 0; i < count; i++)
        add_line(annotating, routine->file, first + i);
    VEC_EACH (key, &keys) {
        bool is_listed = *key >> 32 == routine->file && (uint32_t)*key - first < count;
        if (!is_listed && *map_find(&annotating->lines, *key))
            add_line(annotating, (uint32_t)(*key >> 32), (uint32_t)*key);
    }
    VEC_FREE(&keys);
}

Annotation annotation_of(Annotator *annotator, uint32_t routine)
{
    Annotation annotation = {.routine = routine};
    Annotating annotating = {.annotator = annotator,
                             .places = annotator->places,
                             .annotation = &annotation,
                             .routine = &annotator->places->routines.items[routine]};
    index_costs(&annotating);
    add_code(&annotating);
    add_lines(&annotating);
    map_deinit(&annotating.addresses);
    map_deinit(&annotating.loops);
    map_deinit(&annotating.lines);
    return annotation;
}

void annotation_deinit(Annotation *annotation)
{
    VEC_EACH (instruction, &annotation->instructions)
        free(instruction->text);
    VEC_FREE(&annotation->lines);
    VEC_FREE(&annotation->instructions);
    VEC_FREE(&annotation->loops);
}
