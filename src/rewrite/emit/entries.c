#include "rewrite/emit/entries.h"

// A jump that is not resolved, even one that looks like a tail call, may land wherever the frame
// is as it was at the jump.
static bool open_jump_may_reach(const Cfg *cfg, const Step *step)
{
    const CfiRow *rows = cfg->cfi.rows.items;
    VEC_EACH (jump, &cfg->jumps) {
        const Step *from = &cfg->steps.items[jump->step];
        if ((jump->kind == JUMP_POINTER || cfg_jump_is_open(cfg, jump)) &&
            !insn_has(&from->insn, INSN_PC_RELATIVE) &&
            (from->row == NONE || rule_equal(&rows[from->row].cfa, &rows[step->row].cfa)))
            return true;
    }
    return false;
}

EntryRoom find_entry_room(const Cfg *cfg)
{
    const Part *part = &cfg->program->parts.items[cfg->function->part];
    const Step *step = &cfg->steps.items[cfg->blocks.items[cfg->entry].first];
    const Step *end = cfg->steps.items + cfg->steps.count;
    // What starts with a frame is a cold part, which its parent may enter anywhere.
    if (step->row != NONE && !cfg_has_no_frame(cfg, step))
        return (EntryRoom){0};
    if (insn_has(&step->insn, INSN_LANDING) && insn_end(&step->insn) < part->end)
        step++;
    EntryRoom room = {.address = step->insn.address};
    uint64_t limit = part->end;
    References references = program_references(cfg->program, room.address + 1,
                                               room.address + MAX_INSN_BYTES + JUMP_BYTES);
    VEC_EACH (reference, &references)
        if (!reference_is_to_itself(reference))
            limit = MIN(limit, reference->target);
    for (const Step *next = step + 1; next < end && next <= step + JUMP_BYTES; next++)
        if (next->marks & (STEP_TARGET | STEP_ROOT))
            limit = MIN(limit, next->insn.address);
    for (uint64_t covered = 0; covered < JUMP_BYTES && room.address + covered < limit; step++) {
        if (covered && open_jump_may_reach(cfg, step))
            break;
        covered = MIN(insn_end(&step->insn), limit) - room.address;
        room.free = (uint8_t)MIN(covered, JUMP_BYTES);
        room.whole[1] = (uint8_t)covered;
        if (room.whole[0] < SHORT_JUMP_BYTES)
            room.whole[0] = (uint8_t)covered;
        if (step + 1 == end)
            break;
    }
    room.ends_function = room.address + room.free == part->end;
    return room;
}

static size_t padding_from(const Ranges *padding, uint64_t address)
{
    size_t at = VEC_LOWER_BOUND(padding, address);
    return at > 0 && padding->items[at - 1].end > address ? at - 1 : at;
}

// Takes the bytes that a jump needs beyond the end of its function.
static bool run_into_padding(Ranges *padding, const EntryRoom *room, unsigned jump_bytes)
{
    size_t at = VEC_LOWER_BOUND(padding, room->address + room->free);
    if (!room->ends_function || at == padding->count)
        return false;
    Range *gap = &padding->items[at];
    if (gap->start != room->address + room->free || gap->end < room->address + jump_bytes)
        return false;
    gap->start = room->address + jump_bytes;
    return true;
}

static uint64_t take_island(Ranges *padding, uint64_t from)
{
    uint64_t lowest = from - MIN(from, SHORT_JUMP_REACH);
    for (size_t i = padding_from(padding, lowest); i < padding->count; i++) {
        Range *gap = &padding->items[i];
        if (!short_jump_reaches((int64_t)(gap->start - from)) && gap->start > from)
            break;
        if (gap->end - gap->start < JUMP_BYTES)
            continue;
        if (short_jump_reaches((int64_t)(gap->end - JUMP_BYTES - from)))
            return gap->end -= JUMP_BYTES;
        if (short_jump_reaches((int64_t)(gap->start - from)))
            return (gap->start += JUMP_BYTES) - JUMP_BYTES;
    }
    return 0;
}

void plan_entry_patches(const Program *program, const Images *images, EntryPatches *patches)
{
    Ranges padding = {0};
    VEC_APPEND(&padding, program->padding.items, program->padding.count);
    // Near jumps first, since one that runs past its function can use no other padding.
    VEC_EACH (each, images) {
        Image *image = *each;
        const EntryRoom *room = &image->room;
        image->is_patched =
            room->free == JUMP_BYTES || run_into_padding(&padding, room, JUMP_BYTES);
        if (image->is_patched)
            VEC_PUSH(patches, {room->address, MAX(room->whole[1], JUMP_BYTES), 0, image});
    }
    VEC_EACH (each, images) {
        Image *image = *each;
        const EntryRoom *room = &image->room;
        if (image->is_patched || room->free < SHORT_JUMP_BYTES)
            continue;
        uint64_t island = take_island(&padding, room->address + SHORT_JUMP_BYTES);
        image->is_patched = island != 0;
        if (island)
            VEC_PUSH(patches, {room->address, room->whole[0], island, image});
    }
    VEC_SORT(patches, compare_by_key);
    VEC_FREE(&padding);
}
