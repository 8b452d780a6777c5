// SystemTap's static probes are no-ops that a note names by address. A probe in a copied function
// is now in two places or more, so its note is repeated for each.
#include "rewrite/emit/output.h"

static void repeat_note(Buffer *out, const Note *note, uint64_t address)
{
    buffer_uint(out, strlen(note->owner) + 1, 4);
    buffer_uint(out, note->contents.size, 4);
    buffer_uint(out, note->type, 4);
    buffer_string(out, note->owner);
    buffer_align(out, 4);
    buffer_uint(out, address, WORD_BYTES);
    buffer_bytes(out, note->contents.data + WORD_BYTES, note->contents.size - WORD_BYTES);
    buffer_align(out, 4);
}

static void repeat_for_copies(Buffer *out, const Note *note, const Image *image, uint64_t address)
{
    for (const Fragment *f = image->fragments; f < image->fragments + FRAGMENT_COUNT; f++) {
        VEC_EACH (span, &f->spans) {
            uint32_t end = span == &VEC_LAST(&f->spans) ? f->size : span[1].offset;
            uint64_t within = address - span_origin(image, span);
            if (span->role == ROLE_COPIED && within < end - span->offset)
                repeat_note(out, note, f->code.address + span->offset + within);
        }
    }
}

void write_probe_notes(Output *output)
{
    const Program *program = output->program;
    const Section *section = elf_section(&program->elf, ".note.stapsdt");
    if (!section || section->header.sh_flags & SHF_ALLOC)
        return;
    Buffer *file = &output->file;
    buffer_align(file, 4);
    Elf64_Shdr *header = &output->sections.items[section - program->elf.sections.items].header;
    header->sh_offset = file->count;
    Cursor in = elf_section_bytes(&program->elf, section);
    Note note;
    while (elf_next_note(section, &in, &note)) {
        Cursor contents = note.contents;
        uint64_t address = cursor_uint(&contents, WORD_BYTES);
        if (contents.failed)
            continue;
        // A breakpoint there would land inside the entry jump.
        if (!output_overwrites(output, address))
            repeat_note(file, &note, address);
        const Function *function = program_function_at(program, address);
        const Image *image = function ? output_image_at(output, function->address) : NULL;
        if (image)
            repeat_for_copies(file, &note, image, address);
    }
    header->sh_size = file->count - header->sh_offset;
}
