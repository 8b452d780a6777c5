#include "rewrite/verify/verifier.h"

struct UnwindPart {
    const Fde *fde;
    size_t first_row, end_row;  // in cfi.starts
    size_t last_found;
    Lsda *lsda;  // NULL if it has none
    bool is_readable;
};

static struct UnwindPart *part_at(Unwinding *unwinding, uint64_t address)
{
    for (size_t i = 0, at = unwinding->last_part; i < unwinding->part_count; i++, at++) {
        at = at < unwinding->part_count ? at : 0;
        if (address - unwinding->parts[at].fde->start < unwinding->parts[at].fde->size)
            return &unwinding->parts[unwinding->last_part = at];
    }
    const Fde *fde = eh_frame_find(unwinding->frames, address);
    if (!fde)
        return NULL;
    size_t first = unwinding->cfi.starts.count;
    struct UnwindPart part = {fde, first, .last_found = first};
    part.is_readable = cfi_add_fde(&unwinding->cfi, unwinding->frames, fde);
    part.end_row = unwinding->cfi.starts.count;
    if (fde->lsda) {
        part.lsda = xcalloc(1, sizeof(Lsda));
        part.is_readable &= lsda_read(unwinding->elf, fde, part.lsda);
    }
    unwinding->parts = xresize(unwinding->parts, unwinding->part_count + 1, sizeof part);
    unwinding->parts[unwinding->part_count] = part;
    return &unwinding->parts[unwinding->part_count++];
}

uint32_t unwinding_row(Unwinding *unwinding, uint64_t address)
{
    struct UnwindPart *part = part_at(unwinding, address);
    if (!part || !part->is_readable || part->end_row == part->first_row)
        return NONE;
    const RowStart *starts = unwinding->cfi.starts.items;
    size_t at = part->last_found;
    if (starts[at].address > address ||
        (at + 1 < part->end_row && starts[at + 1].address <= address))
        at = part->first_row - 1 +
             lower_bound(starts + part->first_row, part->end_row - part->first_row, sizeof *starts,
                         address + 1);
    part->last_found = at;
    unwinding->found =
        (Range){starts[at].address, at + 1 < part->end_row ? starts[at + 1].address
                                                           : part->fde->start + part->fde->size};
    return starts[at].row;
}

Handler unwinding_handler(Unwinding *unwinding, uint64_t address)
{
    const struct UnwindPart *part = part_at(unwinding, address);
    uint64_t personality = part ? unwinding->frames->cies.items[part->fde->cie].personality : 0;
    if (!part || !part->lsda)
        return (Handler){true, .personality = personality};
    size_t after = VEC_LOWER_BOUND(&part->lsda->sites, address + 1);
    const CallSite *site = after ? &part->lsda->sites.items[after - 1] : NULL;
    if (!part->is_readable || !site || address >= site->end)
        return (Handler){false, .personality = personality};
    return (Handler){true, site->pad, site->action, part->lsda, personality};
}

void unwinding_clear(Unwinding *unwinding)
{
    for (size_t i = 0; i < unwinding->part_count; i++) {
        if (unwinding->parts[i].lsda)
            lsda_deinit(unwinding->parts[i].lsda);
        free(unwinding->parts[i].lsda);
    }
    unwinding->part_count = 0;
    cfi_table_clear(&unwinding->cfi);
}

void unwinding_deinit(Unwinding *unwinding)
{
    unwinding_clear(unwinding);
    cfi_table_deinit(&unwinding->cfi);
    free(unwinding->parts);
}
