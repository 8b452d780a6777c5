// A jump to a jump becomes one jump, and a branch over a tail call a conditional tail call.
#include "rewrite/passes/passes.h"

typedef struct {
    const Copy *copy;
    uint32_t *ends;  // where each node leads in the end, or NONE if not yet known
} Folding;

// Only the hot fragment can hold code in such a frame, and a jump is in the frame of its target.
static bool enters_implied_frame(const Copy *copy, const Node *node)
{
    uint16_t inlined = copy_node(copy, node->next)->start.inlined;
    return inlined != node->start.inlined && frame_kind(&copy->inlined, inlined) == FRAME_IMPLIED;
}

static bool is_only_a_jump(const Copy *copy, uint32_t index)
{
    const Node *node = copy_node(copy, index);
    return node->kind == BLOCK_CODE && node->ops.count == 0 && node->taken == NONE &&
           node->next != NONE && !enters_implied_frame(copy, node);
}

static uint32_t end_of(Folding *folding, uint32_t start)
{
    uint32_t *ends = folding->ends;
    uint32_t at = start;
    // Each node on the way stands for itself meanwhile, so that an endless loop stops the walk.
    while (ends[at] == NONE && is_only_a_jump(folding->copy, at)) {
        ends[at] = at;
        at = copy_node(folding->copy, at)->next;
    }
    uint32_t end = ends[at] == NONE ? at : ends[at];
    for (uint32_t node = start; node != at; node = copy_node(folding->copy, node)->next)
        ends[node] = end;
    return end;
}

void fold_jumps(Copy *copy)
{
    uint32_t count = (uint32_t)copy->nodes.count;
    Folding folding = {copy, xcalloc(count, sizeof(uint32_t))};
    memset(folding.ends, 0xff, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++)
        folding.ends[i] = end_of(&folding, i);
    const uint32_t *ends = folding.ends;
    VEC_EACH (node, &copy->nodes) {
        if (node->next != NONE) {
            // The jump to an exit is in the state of the last jump that it replaces.
            const Node *last = node;
            while (copy_node(copy, ends[node->next])->kind == BLOCK_EXIT &&
                   last->next != ends[node->next])
                last = copy_node(copy, last->next);
            node->leaving = last->leaving;
            node->next = ends[node->next];
        }
        if (node->taken != NONE)
            node->taken = ends[node->taken];
    }
    VEC_EACH (clone, &copy->clones)
        VEC_EACH (entry, &clone->entries)
            *entry = ends[*entry];
    VEC_EACH (pad, &copy->pads)
        if (*pad != NONE && copy_node(copy, ends[*pad])->kind == BLOCK_CODE)
            *pad = ends[*pad];
    free(folding.ends);
}
