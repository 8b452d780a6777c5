// GCC splits a function f into a head and f.part.0, which the head calls, and may inline either.
// Both frames are f's, and would pass for recursion.
#include "report/places/places.h"

#include "api/definitions.h"
#include "text/names.h"

enum {
    CALLS_OWN_PART = 1,
    CALLS_OTHER = 2,
};

// The call of a part is said to be where its function is declared.
static bool is_inlined_part(const HoneModule *code, uint64_t address, const HoneSource *source)
{
    const HoneSource *call = source->inlined_into;
    return call && call->function && source->function && call->line &&
           strcmp(call->function, source->function) == 0 &&
           definition_of(code, address, source).line == call->line &&
           definition_of(code, address, call).line == call->line;
}

const HoneSource *call_of_whole(const HoneModule *code, uint64_t address, const HoneSource *source)
{
    while (is_inlined_part(code, address, source))
        source = source->inlined_into;
    return source->inlined_into;
}

static bool is_rest_of(const Places *places, const CodePlace *callee, const CodePlace *caller)
{
    return callee->function &&
           place_frames(places, callee)->routine == place_innermost(places, caller)->routine &&
           is_later_part_symbol(hone_function_symbol(callee->function));
}

void places_join_parts(Places *places)
{
    const Recording *recording = places->recording;
    CodePlace *all = places->places.items;
    uint8_t *calls = xcalloc(places->places.count + 1, sizeof *calls);
    VEC_EACH (node, &recording->stacks) {
        if (node->caller == NONE)
            continue;
        uint32_t caller = recording->stacks.items[node->caller].frame;
        if (all[caller].frame_count > 1)
            calls[caller] |=
                is_rest_of(places, &all[node->frame], &all[caller]) ? CALLS_OWN_PART : CALLS_OTHER;
    }
    for (size_t i = 0; i < places->places.count; i++)
        all[i].frame_count -= calls[i] == CALLS_OWN_PART && recording->frames.items[i].is_return;
    free(calls);
}
