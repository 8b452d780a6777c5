// A fragment's unwind rows and call sites, from those that its instructions had in the original.
#include "rewrite/emit/frames.h"
#include "rewrite/emit/listing.h"

static bool takes_room(const ListingItem *item)
{
    return item->size || item->padding;
}

typedef struct {
    const ListingItem *items;
    size_t count;
} RunItems;

typedef struct {
    const CfiRow *rows;
    Buffer *out;
    CfiRow initial, shifted[2];
    const CfiRow *current;
    Place place;
    uint32_t offset;
} RowWriter;

static void put_row(RowWriter *w, uint32_t offset, Place place)
{
    if (place.row == w->place.row && place.pushed == w->place.pushed)
        return;
    w->place = place;
    const CfiRow *wanted = &w->rows[place.row];
    if (place.pushed) {
        CfiRow *unused = &w->shifted[w->current == &w->shifted[0]];
        *unused = *wanted;
        cfi_shift_stack(unused, place.pushed);
        wanted = unused;
    }
    if (cfi_row_equal(w->current, wanted))
        return;
    cfi_encode_advance(w->out, offset - w->offset);
    cfi_encode_change(w->out, &w->initial, w->current, wanted);
    w->offset = offset;
    w->current = wanted;
}

// The first place in the hot fragment that the call may return to.
static uint32_t find_return(const Listing *listing, const RunItems *items, const InlinedCall *call)
{
    const ListingItems *hot = &listing->fragments[FRAGMENT_HOT];
    for (size_t i = 0, at = (size_t)(items->items - hot->items); i < hot->count; i++) {
        const ListingItem *item = &hot->items[(at + i) % hot->count];
        if (item->role == ROLE_RETURN && item->kind == ITEM_OP &&
            item->place.origin == call->site && item->place.inlined == call->parent)
            return item->offset + item->size;
    }
    return 0;
}

// The leaf has one row, but each instruction is at another distance from the return address.
static void encode_implied(const Listing *listing, const RunItems *items, FrameRun *run)
{
    const CfiRow initial = entry_row();
    CfiRow rows[2] = {listing->copy->cfg->cfi.rows.items[items->items->place.row]};
    cfi_shift_stack(&rows[0], -CALL_PUSH_BYTES);
    rows[1] = rows[0];
    uint32_t back = find_return(listing, items, &listing->copy->inlined.items[run->inlined - 1]);
    uint32_t last = run->offset;
    const CfiRow *current = &initial;
    VEC_EACH (item, items) {
        for (uint32_t at = item->offset - item->padding; at < item->offset + item->size;
             at += at < item->offset ? code_nop(item->offset - at).size : item->size) {
            CfiRow *row = &rows[current == &rows[0]];
            row->saved[DWARF_RETURN_ADDRESS] = cfi_rule_from_pc((int32_t)(back - at));
            cfi_encode_advance(&run->cfi, at - last);
            cfi_encode_change(&run->cfi, &initial, current, row);
            current = row;
            last = at;
        }
    }
}

static void encode_cfi(const Listing *listing, const RunItems *items, FrameRun *run)
{
    RowWriter w = {listing->copy->cfg->cfi.rows.items, &run->cfi, entry_row(), .place.row = NONE,
                   .offset = run->offset};
    w.current = &w.initial;
    VEC_EACH (item, items) {
        Place place = item->place;
        if (takes_room(item))
            put_row(&w, item->offset - item->padding, place);
        // An unwinder looks a caller up by the byte before the return address, and LLVM's by the
        // one before that. No instruction starts there.
        place.pushed = 0;
        if (item->kind == ITEM_OP && item->role == ROLE_RETURN)
            put_row(&w, item->offset + item->size - MIN_CALL_BYTES, place);
    }
}

typedef VEC(CallSite) CallSites;

// Jumps and padding cannot throw, so they join whatever site is around them.
static void list_sites(const Listing *listing, FragmentKind kind, const RunItems *items,
                       CallSites *sites)
{
    bool is_open = false;
    VEC_EACH (item, items) {
        if (item->kind != ITEM_OP) {
            if (is_open && takes_room(item))
                VEC_LAST(sites).end = item->offset + item->size;
            continue;
        }
        uint32_t index = item->place.site;
        if (index == NONE) {
            is_open = false;
            continue;
        }
        uint32_t pad = listing->pads[kind].items[index];
        CallSite site = {item->offset, item->offset + item->size,
                         pad == NONE ? 0 : listing->offsets.items[pad],
                         listing->copy->actions.items[index]};
        if (is_open && VEC_LAST(sites).pad == site.pad && VEC_LAST(sites).action == site.action)
            VEC_LAST(sites).end = site.end;
        else
            VEC_PUSH(sites, site);
        is_open = true;
    }
}

static void encode_lsda(const Listing *listing, FragmentKind kind, const RunItems *items,
                        FrameRun *run)
{
    const Lsda *lsda = &listing->copy->owners.items[run->inlined].lsda;
    Piece *out = &run->lsda;
    CallSites sites = {0};
    list_sites(listing, kind, items, &sites);
    VEC_EACH (site, &sites) {
        site->start -= run->offset;
        site->end -= run->offset;
        site->pad -= site->pad ? run->offset : 0;
    }
    size_t field = lsda_write(lsda, sites.items, sites.count, &out->bytes);
    VEC_EACH (type, &lsda->types) {
        field -= 4;
        if (*type)
            VEC_PUSH(&out->fixups, {*type, (uint32_t)field, REF_OLD, FIELD_RELATIVE_32});
    }
    VEC_FREE(&sites);
}

static void add_run(const Listing *listing, FragmentKind kind, const RunItems *items,
                    Fragment *fragment)
{
    const ListingItem *first = items->items;
    uint16_t context = frame_context(&listing->copy->inlined, first->place.inlined);
    const FrameOwner *owner = &listing->copy->owners.items[context];
    FrameRun run = {owner->function, owner->cie, first->offset - first->padding,
                    .inlined = context};
    run.size = VEC_LAST(items).offset + VEC_LAST(items).size - run.offset;
    if (frame_kind(&listing->copy->inlined, context) == FRAME_IMPLIED)
        encode_implied(listing, items, &run);
    else if (owner->cie)
        encode_cfi(listing, items, &run);
    if (owner->has_lsda)
        encode_lsda(listing, kind, items, &run);
    // Most fragments have one, and there are very many.
    if (run.size == fragment->size) {
        fragment->runs.items = xcalloc(1, sizeof run);
        fragment->runs.capacity = 1;
    }
    VEC_PUSH(&fragment->runs, run);
}

void encode_runs(const Listing *listing, FragmentKind kind, Fragment *fragment)
{
    const InlinedCalls *calls = &listing->copy->inlined;
    RunItems run = {0};
    VEC_EACH (item, &listing->fragments[kind]) {
        if (!takes_room(item))
            continue;
        if (run.items && frame_context(calls, item->place.inlined) !=
                             frame_context(calls, run.items->place.inlined)) {
            add_run(listing, kind, &run, fragment);
            run.items = NULL;
        }
        run.items = run.items ? run.items : item;
        run.count = (size_t)(item - run.items) + 1;
    }
    if (run.items)
        add_run(listing, kind, &run, fragment);
}
