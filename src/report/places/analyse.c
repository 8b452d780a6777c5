#include "report/places/places.h"
#include "text/name_parts.h"

typedef struct {
    uint64_t function;  // its module, then its index there
    CodePlace *place;
} Member;

char *instruction_text(const HoneFunction *function, const HoneInstruction *instruction)
{
    char text[256];
    hone_instruction_text(instruction, HONE_SYNTAX_ATT, text, sizeof text);
    const HoneFunction *target = NULL;
    if (instruction->target.value)
        succeeded(hone_function_at(hone_function_module(function), instruction->target, &target));
    if (!target || (target == function && instruction->flow != HONE_FLOW_CALL))
        return xstrdup(text);
    char *name = short_name(hone_function_name(target));
    char *whole = xformat("%s <%s>", text, name);
    free(name);
    return whole;
}

CodeLoop describe_loop(Places *places, const HoneLoop *loop, uint32_t routine, uint32_t first)
{
    const HoneLoop *parent = hone_loop_parent(loop);
    const HoneSource *source = NULL;
    succeeded(hone_loop_source(loop, &source));
    uint32_t owner = source && source->inlined_into ? places_sampled_routine(places, source) : NONE;
    return (CodeLoop){.address = hone_block_range(hone_loop_entry(loop, 0)).start.value,
                      .routine = routine,
                      .owner = owner == NONE ? routine : owner,
                      .parent = parent ? first + (uint32_t)hone_loop_index(parent) : NONE,
                      .depth = hone_loop_depth(loop),
                      .file = places_add_file(places, source ? source->file : NULL),
                      .line = source ? source->line : 0};
}

static void analyse_place(const HoneCfg *cfg, uint32_t first_loop, CodePlace *place)
{
    const HoneBlock *block = hone_cfg_block_at(cfg, hone_file_address(place->address));
    if (!block)
        return;
    const HoneLoop *loop = hone_block_loop(block);
    place->loop = loop ? first_loop + (uint32_t)hone_loop_index(loop) : NONE;
    const HoneInstruction *instruction = NULL;
    for (size_t i = 0; (instruction = hone_block_instruction(block, i)); i++) {
        if (place->address - instruction->address.value < instruction->size) {
            place->address = instruction->address.value;
            place->instruction = instruction_text(place->function, instruction);
            return;
        }
    }
}

static void analyse_function(Places *places, const Member *members, size_t count)
{
    HoneCfg *cfg = NULL;
    if (!succeeded(hone_cfg_create(members->place->function, &cfg)))
        return;
    uint32_t first_loop = (uint32_t)places->loops.count;
    uint32_t routine = place_frames(places, members->place)->routine;
    const HoneLoop *loop = NULL;
    for (size_t i = 0; (loop = hone_cfg_loop(cfg, i)); i++)
        VEC_PUSH(&places->loops, describe_loop(places, loop, routine, first_loop));
    for (size_t i = 0; i < count; i++)
        analyse_place(cfg, first_loop, members[i].place);
    hone_cfg_free(cfg);
}

void places_analyse(Places *places, const bool *is_wanted)
{
    VEC(Member) members = {0};
    VEC_EACH (place, &places->places)
        if (place->function)
            VEC_PUSH(&members,
                     (Member){(uint64_t)place->module << 32 | hone_function_index(place->function),
                              place});
    VEC_SORT(&members, compare_by_key);
    for (size_t first = 0, end = 0; first < members.count; first = end) {
        bool has_wanted = !is_wanted;
        for (; end < members.count && members.items[end].function == members.items[first].function;
             end++)
            has_wanted = has_wanted || place_has_any(places, members.items[end].place, is_wanted);
        if (has_wanted)
            analyse_function(places, members.items + first, end - first);
    }
    VEC_FREE(&members);
}
