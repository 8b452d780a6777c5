// Each path that ends in the top-down tree has a walker, which climbs towards the root. The walkers
// that have passed the same items so far lie side by side, and make one node of the inverted tree.
#include "report/call_tree.h"

typedef struct {
    uint32_t start, at;
} Walker;

typedef struct {
    uint32_t node;  // of the inverted tree
    uint32_t first, count;
} Party;

// The walkers of a party that stand on one item.
typedef struct {
    Cost self, total;
    uint32_t count, next;
} Group;

typedef struct {
    const CallNode *nodes;
    CallTree *inverted;
    TreeLimit limit;
    VEC(Walker) walkers;
    VEC(Walker) spare;
    VEC(Party) parties;
    Group *groups;  // by item
    U32Vec items_met;
} Inverting;

static void count_groups(Inverting *inverting, Party party)
{
    inverting->spare.count = inverting->items_met.count = 0;
    for (uint32_t i = 0; i < party.count; i++) {
        Walker walker = inverting->walkers.items[party.first + i];
        if (walker.at == 0)
            continue;
        uint32_t item = inverting->nodes[walker.at].item;
        Group *group = &inverting->groups[item];
        if (!group->count++)
            VEC_PUSH(&inverting->items_met, item);
        cost_add(&group->self, inverting->nodes[walker.start].self);
        cost_add(&group->total, inverting->nodes[walker.start].ending);
        VEC_PUSH(&inverting->spare, walker);
    }
}

static void add_node(Inverting *inverting, uint32_t parent, uint32_t item, const Group *group)
{
    uint32_t index = call_tree_add(inverting->inverted, parent, item);
    CallNode *node = &inverting->inverted->nodes.items[index];
    node->self = group->self;
    node->total = group->total;
    if (node->depth != inverting->limit.depth)
        VEC_PUSH(&inverting->parties, (Party){index, group->next, group->count});
}

static void split_party(Inverting *inverting, Party party)
{
    count_groups(inverting, party);
    uint32_t next = party.first;
    VEC_EACH (item, &inverting->items_met) {
        Group *group = &inverting->groups[*item];
        group->next = next;
        next += group->count;
        if (group->total.weight >= inverting->limit.least_weight)
            add_node(inverting, party.node, *item, group);
    }
    VEC_EACH (walker, &inverting->spare) {
        const CallNode *node = &inverting->nodes[walker->at];
        inverting->walkers.items[inverting->groups[node->item].next++] =
            (Walker){walker->start, node->parent};
    }
    VEC_EACH (item, &inverting->items_met)
        inverting->groups[*item] = (Group){0};
}

void call_tree_invert(const CallTree *tree, size_t item_count, TreeLimit limit, CallTree *inverted)
{
    *inverted = (CallTree){0};
    Inverting inverting = {tree->nodes.items, inverted, .limit = limit};
    inverting.groups = xcalloc(item_count + 1, sizeof *inverting.groups);
    for (uint32_t i = 1; i < tree->nodes.count; i++)
        if (tree->nodes.items[i].ending.samples)
            VEC_PUSH(&inverting.walkers, (Walker){i, i});
    call_tree_add(inverted, NONE, NONE);
    inverted->nodes.items[0].total = tree->nodes.items[0].total;
    VEC_PUSH(&inverting.parties, (Party){0, 0, (uint32_t)inverting.walkers.count});
    while (inverting.parties.count)
        split_party(&inverting, VEC_POP(&inverting.parties));
    call_tree_link(inverted);
    VEC_FREE(&inverting.walkers);
    VEC_FREE(&inverting.spare);
    VEC_FREE(&inverting.parties);
    VEC_FREE(&inverting.items_met);
    free(inverting.groups);
}
