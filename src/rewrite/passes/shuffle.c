// Stress mode: a layout that no profile would ask for, so that one run tests every kind of edge.
#include "rewrite/passes/passes.h"

enum {
    SPLIT_ONE_IN = 4,
    ALIGN_ONE_IN = 16,
};

static void split_some(Copy *copy, Random *random)
{
    uint32_t count = (uint32_t)copy->nodes.count;
    for (uint32_t i = 0; i < count; i++) {
        const Node *node = copy_node(copy, i);
        if (node->ops.count < 2 || random_below(random, SPLIT_ONE_IN) != 0)
            continue;
        size_t at = 1 + random_below(random, node->ops.count - 1);
        // What enters the kernel keeps its neighbours: handlers and tools look at them.
        if (!((node->ops.items[at].form.traits | node->ops.items[at - 1].form.traits) &
              INSN_SYSTEM))
            copy_split_node(copy, i, at);
    }
}

void shuffle_blocks(Copy *copy, Random *random)
{
    split_some(copy, random);
    keep_block_order(copy);
    uint32_t *order = copy->order.items;
    for (size_t i = copy->order.count - 1; i > 0; i--) {
        size_t other = 1 + random_below(random, i);
        uint32_t index = order[other];
        order[other] = order[i];
        order[i] = index;
        Node *node = copy_node(copy, index);
        node->fragment = (uint8_t)random_below(random, FRAGMENT_COUNT);
        if (random_below(random, ALIGN_ONE_IN) == 0) {
            node->alignment = 16;
            node->max_padding = 15;
        }
    }
}
