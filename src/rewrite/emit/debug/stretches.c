// Builds the address map from the images' spans and the entry patches.
#include "base/sort.h"
#include "rewrite/emit/debug/address_map.h"

static bool decode_at(const AddressMap *map, uint64_t address, Insn *insn)
{
    return elf_decode(&map->output->program->elf, map->decoder, address, insn);
}

static bool is_jump_at(const AddressMap *map, uint64_t address, Insn *insn)
{
    return decode_at(map, address, insn) && insn->form.flow == FLOW_JUMP;
}

// Direct jumps are not copied but made anew, as glue. One that goes where the original's did, from
// the same place, stands for it, so that `break;` and tail calls keep their lines.
static bool takes_place_of_jump(const AddressMap *map, const Stretch *before, Stretch *glue)
{
    Insn jump;
    if (before && before->is_exact && is_jump_at(map, before->origin + before->size, &jump) &&
        jump.target == glue->origin)
        glue->origin = jump.address;
    return is_jump_at(map, glue->origin, &jump);
}

static bool is_inlined_site(const Image *image, const CodeSpan *span)
{
    VEC_EACH (call, &image->inlined)
        if (call->site == span_origin(image, span) && call->parent == span->inlined)
            return true;
    return false;
}

static StretchKind kind_of(const AddressMap *map, const Image *image, const CodeSpan *span,
                           const Stretch *before, Stretch *stretch)
{
    if (span->role < ROLE_GLUE || span->role == ROLE_RETURN)
        return STRETCH_COPY;
    const Function *owner = program_function_at(map->output->program, stretch->origin);
    uint64_t own =
        span->inlined ? image->inlined.items[span->inlined - 1].callee : image->function->address;
    if (before && (!owner || owner->address != own))
        return STRETCH_GLUE;
    if (span->role == ROLE_GLUE && takes_place_of_jump(map, before, stretch))
        return STRETCH_COPY;
    return span->role == ROLE_GLUE && before ? STRETCH_GLUE : STRETCH_LEAD_IN;
}

// What pushes an inlined call's return address is that call's first byte. The no-op that it returns
// after is its last, where a debugger places any caller.
static void classify(const AddressMap *map, const Image *image, const CodeSpan *span,
                     const Stretch *before, Stretch *stretch)
{
    stretch->kind = kind_of(map, image, span, before, stretch);
    Insn insn;
    if (span->role == ROLE_PROBE && is_inlined_site(image, span)) {
        stretch->kind = STRETCH_COPY;
    } else if (stretch->kind == STRETCH_COPY && !stretch->is_exact &&
               decode_at(map, stretch->origin, &insn)) {
        stretch->origin_size = span->role == ROLE_RETURN ? 1 : insn.form.size;
        stretch->origin = insn_end(&insn) - stretch->origin_size;
    }
}

static void add_fragment(AddressMap *map, const Image *image, const Fragment *fragment)
{
    Stretches *list = &map->copied;
    VEC_RESERVE(list, list->count + fragment->spans.count);
    Stretch *before = NULL;
    VEC_EACH (span, &fragment->spans) {
        uint32_t end = span == &VEC_LAST(&fragment->spans) ? fragment->size : span[1].offset;
        if (end == span->offset)
            continue;
        Stretch *stretch = &list->items[list->count++];
        *stretch = (Stretch){.origin = span_origin(image, span),
                             fragment->code.address + span->offset,
                             end - span->offset,
                             .instance =
                                 span->inlined ? (uint32_t)map->instances.count + span->inlined : 0,
                             .is_exact = span->role == ROLE_COPIED};
        before = before && before->instance == stretch->instance ? before : NULL;
        classify(map, image, span, before, stretch);
        if (before && stretch->kind == STRETCH_GLUE)
            before->tail += stretch->size;
        else
            before = stretch;
    }
}

static bool old_body_runs(const Image *image, Cfg *cfg)
{
    if (!image->is_patched)
        return true;
    uint32_t marks = 0;
    EACH_PART (part, cfg->program, image->function)
        marks |= part->marks;
    if (!(marks & PART_JUMPS_INDIRECTLY) || cfg_build(cfg, image->function))
        return false;
    // A switch goes there only for an index that its table does not have.
    VEC_EACH (jump, &cfg->jumps)
        if (jump->kind != JUMP_TABLE && cfg_jump_is_open(cfg, jump))
            return true;
    return false;
}

static void add_in_place(Stretches *list, uint64_t start, uint64_t end, StretchKind kind)
{
    if (start < end)
        VEC_PUSH(list,
                 {.origin = start, start, (uint32_t)(end - start), .kind = kind, .is_exact = true});
}

static void add_old_body(AddressMap *map, const Image *image, StretchKind kind)
{
    const Output *output = map->output;
    EACH_PART (part, output->program, image->function) {
        uint64_t start = part->start;
        if (image->is_patched && start == image->function->address) {
            const EntryPatch *patch =
                &output->patches.items[VEC_LOWER_BOUND(&output->patches, start)];
            add_in_place(&map->old, start, patch->address, STRETCH_ENTRY);
            Stretch jump = {.origin = patch->address, patch->address, patch->size};
            jump.kind = STRETCH_ENTRY;
            VEC_PUSH(&map->old, jump);
            jump.address = patch->island;
            jump.size = JUMP_BYTES;
            if (patch->island)
                VEC_PUSH(&map->old, jump);
            start = patch->address + patch->size;
        }
        add_in_place(&map->old, start, part->end, kind);
    }
}

static ORDER(compare_addresses, Stretch, RISING(address));

static ORDER(compare_origins, Stretch, RISING(origin), RISING(address));

static void add_kept_code(Stretches *old, const Ranges *code)
{
    VEC_SORT(old, compare_addresses);
    size_t next = 0;
    size_t count = old->count;
    VEC_EACH (section, code) {
        uint64_t at = section->start;
        for (; next < count && old->items[next].address < section->end; next++) {
            Stretch taken = old->items[next];
            add_in_place(old, at, taken.address, STRETCH_KEPT);
            at = MAX(at, taken.address + taken.size);
        }
        add_in_place(old, at, section->end, STRETCH_KEPT);
    }
}

static void index_by_origin(Stretches *list)
{
    VEC_SORT(list, compare_origins);
    uint64_t reach = 0;
    VEC_EACH (stretch, list) {
        uint64_t end = stretch->origin + (stretch->is_exact ? stretch->size : 1);
        stretch->reach = reach = MAX(reach, end);
    }
}

void address_map_init(AddressMap *map, const Output *output)
{
    *map = (AddressMap){output, .decoder = decoder_create()};
    Cfg cfg;
    cfg_init(&cfg, output->program);
    VEC_EACH (image, &output->images) {
        for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++)
            add_fragment(map, *image, &(*image)->fragments[kind]);
        VEC_EACH (call, &(*image)->inlined)
            VEC_PUSH(&map->instances, {call->callee, (uint32_t)map->instances.count + 1});
        add_old_body(map, *image,
                     old_body_runs(*image, &cfg) ? STRETCH_FALLBACK : STRETCH_BYPASSED);
    }
    cfg_deinit(&cfg);
    add_kept_code(&map->old, &output->program->code);
    index_by_origin(&map->old);
    index_by_origin(&map->copied);
    VEC_SORT_BY_KEY(&map->instances);
}

void address_map_deinit(AddressMap *map)
{
    decoder_destroy(map->decoder);
    VEC_FREE(&map->old);
    VEC_FREE(&map->copied);
    VEC_FREE(&map->instances);
}
