// Folded stacks: a line for each stack, with its frames from the root and then its cost.
#include "export/formats.h"
#include "report/breakdown.h"
#include "text/utf8.h"

#include <inttypes.h>

static void append_frame(Buffer *line, const char *name)
{
    size_t start = line->count;
    write_without_controls(line, name);
    for (size_t i = start; i < line->count; i++)
        if (line->items[i] == ';')
            line->items[i] = ':';
}

// Waiting shows as one more frame.
static void write_stack(Buffer *out, const Buffer *line, const Selection *selection, Cost cost)
{
    if (cost.samples > cost.waiting) {
        buffer_bytes(out, line->items, line->count);
        // Samples of a hardware event differ in weight, and those of a clock do not.
        buffer_format(out, " %" PRIu64 "\n",
                      selection_event(selection)->is_time ? cost.samples - cost.waiting
                                                          : cost.weight);
    }
    char *waits = cost_waits_text(cost);
    if (waits) {
        buffer_bytes(out, line->items, line->count);
        buffer_format(out, ";[waiting: %s] %" PRIu64 "\n", waits, (uint64_t)cost.waiting);
    }
    free(waits);
}

Error *export_folded(const Selection *selection, Places *places, Buffer *out)
{
    Breakdown functions;
    breakdown_make(selection, places, BY_FUNCTION, NULL, NULL, &functions);
    Buffer line = {0};
    U64Vec ends = {0};  // of the line, at each depth
    VEC_PUSH(&ends, 0);
    for (uint32_t at = 0; (at = call_tree_next(&functions.tree, at, true)) != NONE;) {
        const CallNode *node = &functions.tree.nodes.items[at];
        ends.count = node->depth;
        line.count = VEC_LAST(&ends);
        buffer_fill(&line, ';', node->depth > 1);
        append_frame(&line, item_name(&functions.items, &functions.items.items.items[node->item]));
        VEC_PUSH(&ends, line.count);
        write_stack(out, &line, selection, node->self);
    }
    VEC_FREE(&line);
    VEC_FREE(&ends);
    breakdown_deinit(&functions);
    return NULL;
}
