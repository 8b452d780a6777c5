// Gives every new byte its address.
#include "cfi/sframe.h"
#include "rewrite/emit/frames.h"
#include "rewrite/emit/output.h"

enum {
    CODE_ALIGNMENT = CACHE_LINE_BYTES
};

static const char *const code_section_names[FRAGMENT_COUNT] = {".hone.text", ".hone.text.cold"};

static const Elf64_Shdr code_header = {
    .sh_type = SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, .sh_addralign = CODE_ALIGNMENT};
static const Elf64_Shdr data_header = {.sh_type = SHT_PROGBITS, SHF_ALLOC, .sh_addralign = 8};

static uint64_t align_code(Output *output, uint64_t alignment)
{
    Buffer *file = &output->file;
    buffer_fill(file, TRAP_BYTE, align_up(file->count, alignment) - file->count);
    return file->count + output->bias;
}

// The bytes move into the file; the fixups wait for link_images.
static void place_piece(Output *output, Piece *piece)
{
    piece->address = output->file.count + output->bias;
    buffer_bytes(&output->file, piece->bytes.items, piece->bytes.count);
    VEC_FREE(&piece->bytes);
}

static void place_fragments(Output *output, FragmentKind kind)
{
    uint64_t start = align_code(output, CODE_ALIGNMENT);
    VEC_EACH (image, &output->placement) {
        Fragment *fragment = &(*image)->fragments[kind];
        if (fragment->size == 0)
            continue;
        align_code(output, fragment->alignment);
        place_piece(output, &fragment->code);
    }
    // No section is empty, and a return address at the very end still lies within one.
    buffer_fill(&output->file, TRAP_BYTE, 1);
    output->code_sections[kind] =
        output_add_section(output, code_section_names[kind], code_header, start);
}

void place_code(Output *output)
{
    output->code.start = align_code(output, CODE_ALIGNMENT);
    for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++)
        place_fragments(output, kind);
    if (output->runtime.code.size) {
        Runtime *runtime = &output->runtime;
        runtime->address = align_code(output, CODE_ALIGNMENT);
        buffer_bytes(&output->file, runtime->code.data, runtime->code.size);
        output->runtime_section =
            output_add_section(output, ".hone.text.runtime", code_header, runtime->address);
    }
    // A huge page must lie wholly within the segment.
    if (output->file.count + output->bias < output->code.start + output->huge_bytes) {
        align_code(output, output->code_page);
        Elf64_Shdr *last = &VEC_LAST(&output->sections).header;
        last->sh_size = output->file.count - last->sh_offset;
    }
    output->code.end = output->file.count + output->bias;
    output->data.start = output_align(output, output->headers.is_split ? PAGE_BYTES : 8);
}

void place_tables(Output *output)
{
    uint64_t start = output_align(output, 8);
    VEC_EACH (image, &output->placement)
        VEC_EACH (table, &(*image)->tables) {
            output_align(output, 8);
            place_piece(output, &table->piece);
        }
    VEC_EACH (image, &output->placement)
        for (FragmentKind kind = 0; kind < FRAGMENT_COUNT; kind++)
            VEC_EACH (run, &(*image)->fragments[kind].runs)
                if (run->lsda.bytes.count)
                    place_piece(output, &run->lsda);
    buffer_fill(&output->file, 0, 1);
    output_add_section(output, ".hone.rodata", data_header, start);
}

static void add_image_frames(FrameWriter *writer, const Image *image)
{
    for (const Fragment *f = image->fragments; f < image->fragments + FRAGMENT_COUNT; f++)
        VEC_EACH (run, &f->runs)
            if (run->cie)
                frames_add(writer, f->code.address + run->offset, run->size, &run->cfi, run->cie,
                           run->lsda.address);
}

static uint32_t replace_section(Output *output, const char *name, const Buffer *bytes)
{
    const ElfFile *elf = &output->program->elf;
    const Section *old = elf_section(elf, name);
    if (old)
        output_retire_section(output, (uint32_t)(old - elf->sections.items));
    uint64_t start = output_align(output, 4);
    buffer_bytes(&output->file, bytes->items, bytes->count);
    Elf64_Shdr header = data_header;
    header.sh_addralign = 4;
    return output_add_section(output, name, header, start);
}

// A jump in padding is in the state of the entry that it serves.
static void add_island_frame(FrameWriter *writer, const Output *output, const EntryPatch *patch)
{
    const Program *program = output->program;
    const Fde *fde = program->parts.items[patch->image->function->part].fde;
    const CfiRow initial = entry_row();
    CfiRow row;
    if (!patch->island || !fde || !cfi_first_row(&program->frames, fde, &row))
        return;
    Buffer cfi = {0};
    cfi_encode_change(&cfi, &initial, &initial, &row);
    frames_add(writer, patch->island, JUMP_BYTES, &cfi, NULL, 0);
    VEC_FREE(&cfi);
}

static void write_sframe(Output *output, const FrameWriter *writer)
{
    const Program *program = output->program;
    const Section *old = elf_section(&program->elf, ".sframe");
    if (!old || !section_is_loaded(old))
        return;
    EhFrame frames;
    Buffer bytes = {0};
    if (eh_frame_read_all(cursor_over(writer->bytes.items, writer->bytes.count, writer->address),
                          &frames) &&
        sframe_extend(elf_section_bytes(&program->elf, old), &frames, program->frames.bytes.size,
                      output_align(output, 8), &bytes)) {
        uint32_t index = replace_section(output, old->name, &bytes);
        Elf64_Shdr *now = &output->sections.items[index].header;
        now->sh_type = old->header.sh_type;
        VEC_EACH (segment, &output->headers.kept)
            if (segment->p_type == SEGMENT_SFRAME)
                *segment =
                    (Elf64_Phdr){SEGMENT_SFRAME, PF_R,         now->sh_offset, now->sh_addr,
                                 now->sh_addr,   now->sh_size, now->sh_size,   now->sh_addralign};
    }
    VEC_FREE(&bytes);
    eh_frame_deinit(&frames);
}

void write_frames(Output *output)
{
    FrameWriter writer = {.address = output_align(output, 8)};
    frames_add_copy(&writer, &output->program->frames, 0);
    if (output->runtime.code.size)
        frames_add_copy(&writer, &output->runtime.frames, runtime_shift(&output->runtime));
    VEC_EACH (image, &output->placement)
        add_image_frames(&writer, *image);
    VEC_EACH (patch, &output->patches)
        add_island_frame(&writer, output, patch);
    Buffer header = {0};
    frames_finish(&writer, &header);
    replace_section(output, ".eh_frame", &writer.bytes);
    output->frame_header_section = replace_section(output, ".eh_frame_hdr", &header);
    write_sframe(output, &writer);
    output->data.end = output->file.count + output->bias;
    VEC_FREE(&header);
    frames_deinit(&writer);
}
