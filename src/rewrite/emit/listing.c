#include "rewrite/emit/listing.h"

enum {
    // After this many rounds, a function is taken to be adversarial and gets only near jumps.
    MAX_RELAXATIONS = 24
};

static bool has_several_runs(const Copy *copy)
{
    VEC_EACH (call, &copy->inlined)
        if (call->frame != FRAME_NONE)
            return true;
    return false;
}

// A landing pad is given as a distance forward from the start of its call's run, so one that may
// lie elsewhere is reached by a jump at the fragment's end. A table can name another start, but
// older Rust misreads that.
static uint32_t local_pad(Copy *copy, uint32_t site, FragmentKind kind, Map *stubs)
{
    uint32_t pad = copy->pads.items[site];
    if (pad == NONE || (copy_node(copy, pad)->fragment == kind && !has_several_runs(copy)))
        return pad;
    uint64_t *stub = map_at(stubs, pad);
    if (*stub == 0) {
        Place start = copy_node(copy, pad)->start;
        Probe probe = {copy, copy_add_node(copy, start, pad), start};
        const Ops *ops = &copy_node(copy, pad)->ops;
        if (ops->count && ops->items[0].form.traits & INSN_LANDING)
            probe_add(&probe, code_landing());
        copy_node(copy, probe.node)->fragment = kind;
        VEC_PUSH(&copy->order, probe.node);
        *stub = probe.node;
    }
    return (uint32_t)*stub;
}

static void find_local_pads(Listing *listing, FragmentKind kind)
{
    Copy *copy = listing->copy;
    U32Vec *pads = &listing->pads[kind];
    VEC_ZEROED(pads, copy->pads.count);
    memset(pads->items, 0xff, pads->count * sizeof *pads->items);
    Map stubs = {0};
    size_t count = copy->order.count;
    for (size_t i = 0; pads->count && i < count; i++) {
        const Node node = *copy_node(copy, copy->order.items[i]);
        if (node.fragment != kind)
            continue;
        VEC_EACH (op, &node.ops)
            if (op->place.site != NONE && pads->items[op->place.site] == NONE)
                pads->items[op->place.site] = local_pad(copy, op->place.site, kind, &stubs);
    }
    map_deinit(&stubs);
}

static void add_jump(Listing *listing, ListingItems *items, const Node *from, bool taken)
{
    Place place = copy_edge_place(listing->copy, from, taken);
    VEC_PUSH(items, {.place = place,
                     taken ? from->taken : from->next,
                     .kind = ITEM_JUMP,
                     ROLE_GLUE,
                     .size = SHORT_JUMP_BYTES});
    listing->taken_branches += taken ? from->taken_count : from->next_count;
}

// Ends the node so that, where it can, control falls into `following`.
static void add_ending(Listing *listing, ListingItems *items, uint32_t index, uint32_t following)
{
    const Node *node = copy_node(listing->copy, index);
    if (node->next == NONE || copy_node(listing->copy, node->next)->kind == BLOCK_HUB)
        return;
    bool inverts = false;
    if (node->rigid) {
        // It can only hop over the jump that serves its other way.
        VEC_PUSH(items, {.place = node->branch,
                         index,
                         .kind = ITEM_RIGID_BRANCH,
                         ROLE_CHANGED,
                         .size = node->rigid->form.size});
        add_jump(listing, items, node, false);
        VEC_LAST(items).size = JUMP_BYTES;
        add_jump(listing, items, node, true);
        return;
    }
    if (node->taken != NONE) {
        inverts = node->next != following &&
                  (node->taken == following || node->next_count > node->taken_count);
        uint8_t condition = inverts ? condition_inverse(node->condition) : node->condition;
        VEC_PUSH(items, {.place = node->branch,
                         inverts ? node->next : node->taken,
                         .kind = ITEM_BRANCH,
                         node->branch_role,
                         condition,
                         SHORT_JUMP_BYTES});
        listing->taken_branches += inverts ? node->next_count : node->taken_count;
    }
    if ((inverts ? node->taken : node->next) != following)
        add_jump(listing, items, node, inverts);
}

// A return address is named after the run that it lies in, which must be the caller's.
static bool returns_into_other_run(const Copy *copy, const Node *node)
{
    if (!node->ops.count || VEC_LAST(&node->ops).role != ROLE_RETURN)
        return false;
    const Node *next = copy_node(copy, node->next);
    for (size_t i = 0;
         i < copy->nodes.count && !next->ops.count && next->taken == NONE && next->next != NONE;
         i++)
        next = copy_node(copy, next->next);
    return next->kind == BLOCK_CODE &&
           frame_context(&copy->inlined, next->start.inlined) != node->start.inlined;
}

static void list_fragment(Listing *listing, FragmentKind kind)
{
    const Copy *copy = listing->copy;
    ListingItems *items = &listing->fragments[kind];
    uint32_t previous = NONE;
    size_t most = 0;
    VEC_EACH (index, &copy->order)
        most +=
            copy_node(copy, *index)->fragment == kind ? copy_node(copy, *index)->ops.count + 3 : 0;
    VEC_RESERVE(items, most);
    VEC_EACH (index, &copy->order) {
        const Node *node = copy_node(copy, *index);
        if (node->fragment != kind)
            continue;
        if (previous != NONE)
            add_ending(listing, items, previous, *index);
        previous = *index;
        VEC_RESERVE(items, items->count + node->ops.count + 1);
        items->items[items->count++] =
            (ListingItem){.place = node->start, *index, .kind = ITEM_NODE};
        VEC_EACH (op, &node->ops)
            items->items[items->count++] = (ListingItem){
                op, op->place, NONE, .kind = ITEM_OP, op->role, .size = op->code.size};
        if (returns_into_other_run(copy, node)) {
            Place place = VEC_LAST(items).place;
            place.pushed = 0;
            VEC_PUSH(items, {.place = place, NONE, .kind = ITEM_FILLER, ROLE_GLUE, .size = 1});
        }
    }
    if (previous != NONE)
        add_ending(listing, items, previous, NONE);
}

static bool is_transfer(const ListingItem *item)
{
    return item->kind > ITEM_OP || (item->kind == ITEM_OP && item->op->form.flow >= FLOW_CALL);
}

// The bytes from this item on that should not touch a boundary; 0 if there is no such need.
static uint32_t guarded_size(const ListingItems *items, const ListingItem *item)
{
    bool has_next = item != &VEC_LAST(items);
    if (item->kind == ITEM_OP && item->op->form.traits & INSN_FUSES && has_next &&
        item[1].kind == ITEM_BRANCH)
        return item->size + item[1].size;
    bool is_fixed = item > items->items && item[-1].kind == ITEM_RIGID_BRANCH;
    is_fixed |= item > items->items + 1 && item[-2].kind == ITEM_RIGID_BRANCH;
    return is_transfer(item) && !is_fixed ? item->size : 0;
}

static bool is_pad(const Listing *listing, FragmentKind kind, uint32_t node)
{
    VEC_EACH (pad, &listing->pads[kind])
        if (*pad == node)
            return true;
    return false;
}

static uint32_t node_padding(const Listing *listing, FragmentKind kind, const ListingItem *item,
                             uint32_t offset)
{
    // An offset of 0 means "no landing pad".
    if (offset == 0)
        return is_pad(listing, kind, item->node);
    const Node *node = copy_node(listing->copy, item->node);
    uint32_t padding = node->alignment ? (uint32_t)align_up(offset, node->alignment) - offset : 0;
    return padding <= node->max_padding ? padding : 0;
}

static void place_items(Listing *listing, FragmentKind kind, uint32_t boundary)
{
    ListingItems *items = &listing->fragments[kind];
    uint32_t offset = 0;
    VEC_EACH (item, items) {
        uint32_t padding = 0;
        if (item->kind == ITEM_NODE)
            padding = node_padding(listing, kind, item, offset);
        else if (boundary && offset % boundary + guarded_size(items, item) >= boundary)
            padding = boundary - offset % boundary;
        item->padding = (uint8_t)padding;
        item->offset = offset + padding;
        offset = item->offset + item->size;
        if (item->kind == ITEM_NODE)
            listing->offsets.items[item->node] = item->offset;
    }
    listing->sizes[kind] = offset;
}

static bool widen_jumps(Listing *listing, FragmentKind kind, bool all)
{
    bool changed = false;
    VEC_EACH (item, &listing->fragments[kind]) {
        if ((item->kind != ITEM_JUMP && item->kind != ITEM_BRANCH) ||
            item->size != SHORT_JUMP_BYTES)
            continue;
        const Node *to = copy_node(listing->copy, item->node);
        int64_t distance = (int64_t)listing->offsets.items[item->node] - item->offset - item->size;
        if (all || to->kind != BLOCK_CODE || to->fragment != kind ||
            !short_jump_reaches(distance)) {
            item->size = item->kind == ITEM_JUMP ? JUMP_BYTES : BRANCH_BYTES;
            changed = true;
        }
    }
    return changed;
}

// Widening one jump can push another out of reach, so all start short and are widened until
// nothing changes. None shrinks again, so this ends.
static void relax(Listing *listing, FragmentKind kind, uint32_t boundary)
{
    int round = 0;
    do
        place_items(listing, kind, boundary);
    while (widen_jumps(listing, kind, ++round > MAX_RELAXATIONS));
}

void listing_create(Listing *listing, Copy *copy, const AssemblyOptions *options)
{
    *listing = (Listing){.copy = copy};
    for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++)
        find_local_pads(listing, kind);
    VEC_ZEROED(&listing->offsets, copy->nodes.count);
    for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++) {
        list_fragment(listing, kind);
        relax(listing, kind, kind == FRAGMENT_HOT ? options->branch_boundary : 0);
    }
}

void listing_deinit(Listing *listing)
{
    for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++) {
        VEC_FREE(&listing->fragments[kind]);
        VEC_FREE(&listing->pads[kind]);
    }
    VEC_FREE(&listing->offsets);
}
