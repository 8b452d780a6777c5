#include "rewrite/ir/flow.h"

typedef struct {
    bool is_reached;
    int32_t depth;  // at its start: what inserted code has pushed, return addresses included
} Visit;

typedef struct {
    Copy *copy;
    Visit *visits;
    U32Vec pending, successors;
} Settling;

static void require(Copy *copy, bool holds, const char *problem)
{
    if (!holds && !copy->problem)
        copy->problem = problem;
}

static int32_t return_address_bytes(const Copy *copy, uint16_t inlined)
{
    int32_t bytes = 0;
    for (; inlined; inlined = copy->inlined.items[inlined - 1].parent)
        bytes += frame_kind(&copy->inlined, inlined) != FRAME_NONE ? CALL_PUSH_BYTES : 0;
    return bytes;
}

static void settle_place(const Copy *copy, Place *place, int32_t depth)
{
    place->pushed = (int16_t)(depth - return_address_bytes(copy, place->inlined));
}

static void reach(Settling *settling, uint64_t index, int32_t depth)
{
    Copy *copy = settling->copy;
    if (index >= copy->nodes.count) {
        require(copy, false, "an edge to no node");
        return;
    }
    Visit *visit = &settling->visits[index];
    Node *node = copy_node(copy, (uint32_t)index);
    require(copy, !visit->is_reached || visit->depth == depth || node->kind == BLOCK_EXIT,
            "a stack that is unbalanced where paths rejoin");
    node->is_join = visit->is_reached;
    if (!visit->is_reached)
        VEC_PUSH(&settling->pending, (uint32_t)index);
    *visit = (Visit){true, depth};
}

// For a node that control comes to by no edge, with `pushed` more than its frame.
static void reach_root(Settling *settling, uint64_t index, int32_t pushed)
{
    const Copy *copy = settling->copy;
    uint16_t inlined = index < copy->nodes.count ? copy_node(copy, index)->start.inlined : 0;
    reach(settling, index, return_address_bytes(copy, inlined) + pushed);
}

static int32_t settle_ops(Settling *settling, Node *node, int32_t depth)
{
    Copy *copy = settling->copy;
    VEC_EACH (op, &node->ops) {
        settle_place(copy, &op->place, depth);
        depth += op->code.pushes;
        require(copy, op->form.flow < FLOW_BRANCH || op == &VEC_LAST(&node->ops),
                "a jump within a node");
        require(copy, !op->code.field_at == (op->ref.kind == REF_NONE), "a field with no target");
        if (op_pad(copy, op) != NONE)
            reach_root(settling, op_pad(copy, op), 0);
        if (op->ref.kind == REF_RETURN)
            reach_root(settling, op->ref.target,
                       -copy_node(copy, (uint32_t)op->ref.target)->ops.items[0].code.pushes);
    }
    return depth;
}

static void settle_node(Settling *settling, uint32_t index)
{
    Copy *copy = settling->copy;
    Node *node = copy_node(copy, index);
    settle_place(copy, &node->start, settling->visits[index].depth);
    int32_t depth = settle_ops(settling, node, settling->visits[index].depth);
    settle_place(copy, &node->branch, depth);
    settle_place(copy, &node->leaving, depth);
    bool ends = node->ops.count && VEC_LAST(&node->ops).form.flow >= FLOW_JUMP;
    require(copy, node->kind != BLOCK_CODE || ends || node->next != NONE, "a node with no way out");
    settling->successors.count = 0;
    node_successors(copy, node, &settling->successors);
    VEC_EACH (to, &settling->successors)
        reach(settling, *to, depth);
}

void copy_settle(Copy *copy)
{
    Settling settling = {copy, .visits = xcalloc(copy->nodes.count, sizeof(Visit))};
    reach_root(&settling, copy->entry, 0);
    if (copy->outer_entry != copy->entry)
        reach_root(&settling, copy->outer_entry, 0);
    while (settling.pending.count)
        settle_node(&settling, VEC_POP(&settling.pending));
    free(settling.visits);
    VEC_FREE(&settling.pending);
    VEC_FREE(&settling.successors);
}
