// Turns a listing into bytes, fixups, and the map back to the original.
#include "rewrite/emit/entries.h"
#include "rewrite/emit/listing.h"

typedef struct {
    const Listing *listing;
    Image *image;
    Fragment *fragment;
    FragmentKind kind;
    bool is_at_join;
    // Of the last span. The origin of copied code is that of offset 0, so that it stays the same.
    Role role;
    Place place;
} Assembler;

// The bytes that come next stand for the original at `place`.
static void note_span(Assembler *as, Role role, Place place)
{
    uint32_t offset = (uint32_t)as->fragment->code.bytes.count;
    place.pushed = as->image->cie ? 0 : place.pushed;
    place.origin -= role == ROLE_COPIED ? offset : 0;
    if (offset && !as->is_at_join && role == as->role && place.origin == as->place.origin &&
        place.inlined == as->place.inlined && place.pushed == as->place.pushed)
        return;
    uint64_t origin = place.origin + (role == ROLE_COPIED ? offset : 0);
    VEC_PUSH(&as->fragment->spans, {offset, (int32_t)(origin - as->image->function->address),
                                    place.inlined, role, as->is_at_join, place.pushed});
    as->is_at_join = false;
    as->role = role;
    as->place = place;
}

static void put_code(Assembler *as, const Code *code, Role role, Place place)
{
    note_span(as, role, place);
    VEC_APPEND(&as->fragment->code.bytes, code->bytes, code->size);
}

// Follows put_code.
static void add_fixup(Assembler *as, const Code *code, Ref ref)
{
    Piece *piece = &as->fragment->code;
    uint32_t tail = code->size - code->field_at;
    uint32_t offset = (uint32_t)piece->bytes.count - tail;
    store_uint(piece->bytes.items + offset, ref.has_base ? -ref.base : -(uint64_t)tail, 4);
    VEC_PUSH(&piece->fixups,
             {ref.target, offset, ref.kind, ref.has_base ? FIELD_ABSOLUTE_32 : FIELD_RELATIVE_32});
}

static Ref ref_to_node(const Listing *listing, uint32_t index)
{
    const Node *node = copy_node(listing->copy, index);
    if (node->kind == BLOCK_EXIT)
        return (Ref){node->address, .kind = REF_CALLEE};
    return (Ref){listing->offsets.items[index], .kind = FIXUP_FRAGMENT + node->fragment};
}

static Ref placed_ref(const Listing *listing, Ref ref)
{
    if (ref.kind != REF_RETURN)
        return ref;
    Ref node = ref_to_node(listing, (uint32_t)ref.target);
    ref.target =
        node.target + copy_node(listing->copy, (uint32_t)ref.target)->ops.items[0].code.size;
    ref.kind = node.kind;
    return ref;
}

static void put_jump(Assembler *as, const ListingItem *item)
{
    Ref ref = ref_to_node(as->listing, item->node);
    bool is_local = ref.kind == FIXUP_FRAGMENT + as->kind;
    bool is_short = item->size == SHORT_JUMP_BYTES;
    int32_t distance = is_local ? (int32_t)(ref.target - item->offset - item->size) : 0;
    Code code = item->kind == ITEM_JUMP ? code_jump(is_short, distance)
                                        : code_branch(item->condition, is_short, distance);
    put_code(as, &code, item->role, item->place);
    if (!is_local)
        add_fixup(as, &code, ref);
}

static void put_item(Assembler *as, const ListingItem *item)
{
    for (unsigned left = item->padding + (item->kind == ITEM_FILLER); left > 0;) {
        Code nop = code_nop(left);
        put_code(as, &nop, ROLE_GLUE, item->place);
        left -= nop.size;
    }
    if (item->kind == ITEM_OP) {
        put_code(as, &item->op->code, item->role, item->place);
        if (item->op->ref.kind != REF_NONE)
            add_fixup(as, &item->op->code, placed_ref(as->listing, item->op->ref));
    } else if (item->kind == ITEM_RIGID_BRANCH) {
        Code code = code_rigid_branch(copy_node(as->listing->copy, item->node)->rigid, JUMP_BYTES);
        put_code(as, &code, item->role, item->place);
    } else if (item->kind == ITEM_NODE) {
        as->is_at_join |= copy_node(as->listing->copy, item->node)->is_join;
    } else if (item->kind != ITEM_FILLER) {
        put_jump(as, item);
    }
}

// There are very many fragments, and each is kept until all are linked.
static void reserve(const ListingItems *items, Fragment *fragment)
{
    size_t fixups = 0;
    size_t spans = 1;
    VEC_EACH (item, items) {
        fixups +=
            item->kind == ITEM_OP ? item->op->ref.kind != REF_NONE : item->size > SHORT_JUMP_BYTES;
        spans += item > items->items && item->size &&
                 (item->role != item[-1].role || item[-1].kind != ITEM_OP);
    }
    VEC_RESERVE(&fragment->code.bytes, fragment->size);
    VEC_RESERVE(&fragment->code.fixups, fixups);
    VEC_RESERVE(&fragment->spans, spans);
}

static void assemble_fragment(const Listing *listing, FragmentKind kind, Image *image)
{
    const Copy *copy = listing->copy;
    Fragment *fragment = &image->fragments[kind];
    Assembler as = {listing, image, fragment, .kind = kind};
    fragment->size = listing->sizes[kind];
    fragment->alignment = kind == FRAGMENT_HOT ? copy->alignment : 1;
    if (fragment->size == 0)
        return;
    reserve(&listing->fragments[kind], fragment);
    VEC_EACH (item, &listing->fragments[kind]) {
        put_item(&as, item);
        if (item->kind == ITEM_NODE)
            fragment->alignment = MAX(fragment->alignment, copy_node(copy, item->node)->alignment);
    }
    encode_runs(listing, kind, fragment);
}

static void assemble_label_map(const Listing *listing, const Clone *clone, TableImage *image)
{
    image->address = clone->labels.start;
    image->count = (uint32_t)(clone->labels.end - clone->labels.start);
    buffer_fill(&image->piece.bytes, 0, 4 * (size_t)image->count);
    for (size_t i = 0; i < clone->entries.count; i++) {
        uint64_t at = clone->table->targets.items[i] - clone->labels.start;
        Ref ref = ref_to_node(listing, clone->entries.items[i]);
        if (at < image->count)
            VEC_PUSH(&image->piece.fixups,
                     {ref.target, 4 * (uint32_t)at, ref.kind, FIELD_FROM_PIECE_32});
    }
}

static TableImage assemble_table(const Listing *listing, const Clone *clone)
{
    const JumpTable *table = clone->table;
    TableImage image = {table->address, table->base, (uint32_t)clone->entries.count,
                        .kind = table->kind};
    if (table->kind == TABLE_LABELS) {
        assemble_label_map(listing, clone, &image);
        return image;
    }
    FieldKind field = table->kind == TABLE_OFFSETS ? FIELD_ABSOLUTE_32 : FIELD_ABSOLUTE_64;
    VEC_EACH (entry, &clone->entries) {
        Ref ref = ref_to_node(listing, *entry);
        piece_add_field(&image.piece, field, ref.kind, ref.target, -(int64_t)table->base);
    }
    return image;
}

static void assemble_tables(const Listing *listing, Image *image)
{
    VEC_ZEROED(&image->tables, listing->copy->clones.count);
    for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++)
        VEC_EACH (fixup, &image->fragments[kind].code.fixups)
            if (fixup->kind == REF_TABLE && image->tables.items[fixup->target].count == 0)
                image->tables.items[fixup->target] =
                    assemble_table(listing, &listing->copy->clones.items[fixup->target]);
}

static void note_executed(const Listing *listing, Image *image)
{
    bool ran = false;
    VEC_EACH (item, &listing->fragments[FRAGMENT_HOT]) {
        if (item->kind == ITEM_NODE)
            ran = copy_node(listing->copy, item->node)->count > 0;
        if (!ran || item->size == 0)
            continue;
        if (image->executed.count == 0 || VEC_LAST(&image->executed).end != item->offset)
            VEC_PUSH(&image->executed, {item->offset, item->offset});
        VEC_LAST(&image->executed).end += item->size;
    }
}

Image *assemble(Copy *copy, const AssemblyOptions *options)
{
    Listing listing;
    listing_create(&listing, copy, options);
    Image *image = xcalloc(1, sizeof *image);
    image->function = copy->cfg->function;
    image->cie = copy->cfg->cie;
    image->room = find_entry_room(copy->cfg);
    image->entry = listing.offsets.items[copy->entry];
    image->outer_entry = listing.offsets.items[copy->outer_entry];
    if (copy->inlined.count)
        VEC_APPEND(&image->inlined, copy->inlined.items, copy->inlined.count);
    image->taken_branches = listing.taken_branches;
    for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++)
        assemble_fragment(&listing, kind, image);
    Fragment *hot = &image->fragments[FRAGMENT_HOT];
    hot->alignment = MAX(hot->alignment, options->branch_boundary);
    if (copy->clones.count)
        assemble_tables(&listing, image);
    if (copy->counts)
        note_executed(&listing, image);
    listing_deinit(&listing);
    return image;
}
