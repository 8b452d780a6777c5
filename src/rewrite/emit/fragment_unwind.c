// A fragment's unwind rows and call sites, from those that its instructions had in the original.
#include "rewrite/emit/frames.h"
#include "rewrite/emit/listing.h"

static bool takes_room(const ListingItem *item)
{
    return item->size || item->padding;
}

void encode_fragment_cfi(const Listing *listing, FragmentKind kind, Buffer *out)
{
    const CfiRow *rows = listing->copy->cfg->cfi.rows.items;
    const CfiRow initial = entry_row();
    CfiRow shifted[2];
    const CfiRow *current = &initial;
    Place place = {.row = NONE};
    uint32_t offset = 0;
    VEC_EACH (item, &listing->fragments[kind]) {
        if (!takes_room(item) ||
            (item->place.row == place.row && item->place.pushed == place.pushed))
            continue;
        place = item->place;
        const CfiRow *wanted = &rows[place.row];
        if (place.pushed) {
            CfiRow *unused = &shifted[current == &shifted[0]];
            *unused = *wanted;
            cfi_shift_stack(unused, place.pushed);
            wanted = unused;
        }
        if (!cfi_row_equal(current, wanted)) {
            cfi_encode_advance(out, item->offset - item->padding - offset);
            cfi_encode_change(out, &initial, current, wanted);
            offset = item->offset - item->padding;
            current = wanted;
        }
    }
}

typedef VEC(CallSite) CallSites;

// Jumps and padding cannot throw, so they join whatever site is around them.
static void list_sites(const Listing *listing, FragmentKind kind, CallSites *sites)
{
    const Cfg *cfg = listing->copy->cfg;
    bool is_open = false;
    VEC_EACH (item, &listing->fragments[kind]) {
        if (item->kind != ITEM_OP) {
            if (is_open)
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
                         cfg->sites.items[index].action};
        if (is_open && VEC_LAST(sites).pad == site.pad && VEC_LAST(sites).action == site.action)
            VEC_LAST(sites).end = site.end;
        else
            VEC_PUSH(sites, site);
        is_open = true;
    }
}

void encode_fragment_lsda(const Listing *listing, FragmentKind kind, Piece *out)
{
    const Lsda *lsda = &listing->copy->cfg->lsda;
    CallSites sites = {0};
    list_sites(listing, kind, &sites);
    size_t field = lsda_write(lsda, sites.items, sites.count, &out->bytes);
    VEC_EACH (type, &lsda->types) {
        field -= 4;
        if (*type)
            VEC_PUSH(&out->fixups, {*type, (uint32_t)field, REF_OLD, FIELD_RELATIVE_32});
    }
    VEC_FREE(&sites);
}
