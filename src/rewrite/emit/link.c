// Fills in every field that waited for an address.
#include "rewrite/emit/output.h"

#include "runtime/trace/session.h"
#include "runtime/tuning.h"

typedef struct {
    Output *output;
    ProfileHeader counts;
    uint64_t start, forked, note_target;
    uint64_t trace_enter, trace_exit, trace_unwound;
    bool overflowed;
} Linker;

static uint64_t counter_address(const Linker *linker, uint64_t first, uint64_t target)
{
    uint64_t counts = counts_address(&linker->counts, linker->output->bss.start);
    return (target & REF_FROM_COUNTS ? 0 : counts) +
           counter_offset(linker->counts.shards, first + target % REF_FROM_COUNTS);
}

static uint64_t resolve(const Linker *linker, const Image *image, const Fixup *fixup)
{
    const Output *output = linker->output;
    const Image *callee = NULL;
    switch (fixup->kind) {
    case REF_OLD:
        return fixup->target;
    case REF_CALLEE:
        callee = output_image_at(output, fixup->target);
        return callee ? image_entry(callee) : fixup->target;
    case REF_POINTER:
        return output_pointer_to(output, fixup->target);
    case REF_TABLE:
        return image->tables.items[fixup->target].piece.address;
    case REF_COUNTER:
        return counter_address(linker, image->first_counter, fixup->target);
    case REF_COUNTDOWN:
        return counter_address(linker, linker->counts.counter_count + image->first_site,
                               fixup->target);
    case REF_SITE:
        return image->first_site + fixup->target;
    case REF_STATE:
        return output->bss.start + fixup->target;
    case REF_FORKED:
        return linker->forked;
    case REF_START:
        return linker->start;
    case REF_NOTE_TARGET:
        return linker->note_target;
    case REF_TRACE_MUTE:
        return output->bss.start + LINK_MUTES + image->first_site * sizeof(uint16_t);
    case REF_TRACE_ENTER:
        return linker->trace_enter;
    case REF_TRACE_EXIT:
        return linker->trace_exit;
    case REF_TRACE_UNWOUND:
        return linker->trace_unwound;
    default:
        return image->fragments[fixup->kind - FIXUP_FRAGMENT].code.address + fixup->target;
    }
}

static void link_piece(Linker *linker, const Image *image, Piece *piece)
{
    Output *output = linker->output;
    VEC_EACH (fixup, &piece->fixups) {
        uint64_t address = piece->address + fixup->offset;
        uint8_t *field = output->file.items + (address - output->bias);
        unsigned size = fixup->field == FIELD_ABSOLUTE_64 ? 8 : 4;
        Cursor addend = cursor_over(field, size, 0);
        uint64_t value = resolve(linker, image, fixup) + (uint64_t)cursor_int(&addend, size);
        if (fixup->field == FIELD_RELATIVE_32)
            value -= address;
        else if (fixup->field == FIELD_FROM_PIECE_32)
            value -= piece->address;
        linker->overflowed |= size == 4 && !fits_int32((int64_t)value);
        store_uint(field, value, size);
    }
    VEC_FREE(&piece->fixups);
}

Error *link_images(Output *output)
{
    const ElfFile *elf = &output->program->elf;
    Linker linker = {.output = output};
    linker.overflowed = output->data.end - elf_segment(elf, PT_LOAD)->p_vaddr > INT32_MAX;
    if (output->counting) {
        linker.counts = output->counting->header;
        linker.start = runtime_symbol(&output->runtime, "hone_start").st_value;
        linker.forked = runtime_symbol(&output->runtime, "hone_forked").st_value;
        linker.note_target = runtime_symbol(&output->runtime, "hone_note_target").st_value;
    }
    if (output->session) {
        linker.trace_enter = runtime_symbol(&output->runtime, "hone_trace_enter").st_value;
        linker.trace_exit = runtime_symbol(&output->runtime, "hone_trace_exit").st_value;
        linker.trace_unwound = runtime_symbol(&output->runtime, "hone_trace_unwound").st_value;
    }
    VEC_EACH (each, &output->images) {
        Image *image = *each;
        for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++) {
            link_piece(&linker, image, &image->fragments[kind].code);
            VEC_EACH (run, &image->fragments[kind].runs)
                link_piece(&linker, image, &run->lsda);
        }
        VEC_EACH (table, &image->tables)
            link_piece(&linker, image, &table->piece);
    }
    return linker.overflowed ? out_of_reach(elf) : NULL;
}

static void write_jump(Output *output, uint64_t from, uint64_t to, bool is_short)
{
    uint64_t end = from + (is_short ? SHORT_JUMP_BYTES : JUMP_BYTES);
    Code jump = code_jump(is_short, (int32_t)(to - end));
    memcpy(output_at(output, from), jump.bytes, jump.size);
}

void write_entry_patches(Output *output)
{
    VEC_EACH (patch, &output->patches) {
        const Image *image = patch->image;
        uint64_t entry = image->fragments[FRAGMENT_HOT].code.address + image->outer_entry;
        memset(output_at(output, patch->address), TRAP_BYTE, patch->size);
        if (patch->island)
            write_jump(output, patch->address, patch->island, true);
        write_jump(output, patch->island ? patch->island : patch->address, entry, false);
    }
}

static void configure_counting(Output *output, uint64_t address)
{
    const ElfFile *elf = &output->program->elf;
    uint64_t lowest = elf_segment(elf, PT_LOAD)->p_vaddr;
    RuntimeConfig config = {output->counting->header, (int64_t)(output->bss.start - address),
                            (int64_t)(lowest - address), elf_end_address(elf) - lowest, ""};
    strncpy(config.path, output->counting->path, sizeof config.path - 1);
    memcpy(output_at(output, address), &config, sizeof config);
}

static void configure_tracing(Output *output, uint64_t address)
{
    const ElfFile *elf = &output->program->elf;
    VEC_EACH (symbol, &output->runtime.symbols) {
        uint64_t end = symbol->entry.st_value + (uint64_t)runtime_shift(&output->runtime);
        if (starts_with(symbol->name, "hone_link_use_"))
            store_uint(output_at(output, end - 4), output->bss.start - end, 4);
    }
    TraceConfig config = {.is_static_program =
                              elf->header.e_entry && !elf_segment(elf, PT_INTERP) &&
                              !elf_dynamic(elf, DT_NEEDED) && !elf_dynamic(elf, DT_SONAME)};
    strncpy(config.path, output->session, sizeof config.path - 1);
    memcpy(output_at(output, address), &config, sizeof config);
}

static void configure_tuning(Output *output, uint64_t address)
{
    const ElfFile *elf = &output->program->elf;
    Range spent = output->spent;
    TuningConfig config = {(int64_t)(output->code.start - address),
                           output->huge_bytes,
                           (int64_t)(spent.start - address),
                           spent.end - spent.start,
                           0,
                           (uint32_t)output->heap.settings,
                           (uint32_t)output->heap.huge_bytes};
    if (config.heap_settings) {
        uint64_t index = (uint64_t)(elf_dynamic(elf, DT_DEBUG) - elf->dynamic.items);
        config.loader_state =
            (int64_t)(elf_segment(elf, PT_DYNAMIC)->p_vaddr + index * sizeof(Elf64_Dyn) +
                      offsetof(Elf64_Dyn, d_un) - address);
    }
    memcpy(output_at(output, address), &config, sizeof config);
}

void configure_runtime(Output *output)
{
    uint64_t address = runtime_symbol(&output->runtime, "hone_config").st_value;
    if (output->counting)
        configure_counting(output, address);
    else if (output->session)
        configure_tracing(output, address);
    else
        configure_tuning(output, address);
    const Elf64_Dyn *init = elf_dynamic(&output->program->elf, DT_INIT);
    if (init) {
        Elf64_Sym hook = runtime_symbol(&output->runtime, "hone_init");
        write_jump(output, hook.st_value + hook.st_size - JUMP_BYTES, init->d_un.d_ptr, false);
        set_dynamic_tag(output, DT_INIT, hook.st_value);
    }
}
