// Points every reference to a function at its copy, for the images that take their pointers.
#include "rewrite/emit/output.h"

uint64_t output_pointer_to(const Output *output, uint64_t address)
{
    const Image *image = output_image_at(output, address);
    return image && image->takes_pointers ? image_entry(image) : address;
}

// Where the output holds a byte of the input, whose section may have moved.
static uint8_t *follow_offset(Output *output, uint64_t offset)
{
    VEC_EACH (index, &output->headers.evicted) {
        const Elf64_Shdr *old = &output->program->elf.sections.items[*index].header;
        if (offset - old->sh_offset < old->sh_size)
            return output->file.items + output->sections.items[*index].header.sh_offset +
                   (offset - old->sh_offset);
    }
    return output->file.items + offset;
}

static void move_relocations(Output *output)
{
    VEC_EACH (relocation, &output->program->relocations) {
        uint64_t pointer = output_pointer_to(output, (uint64_t)relocation->addend);
        if (relocation->kind == RELOCATION_RELATIVE && pointer != (uint64_t)relocation->addend)
            store_uint(follow_offset(output, relocation->addend_offset), pointer, WORD_BYTES);
    }
}

static void move_old_instructions(Output *output)
{
    Decoder *decoder = decoder_create();
    VEC_EACH (taker, &output->program->address_takers) {
        uint64_t pointer = output_pointer_to(output, taker->target);
        Insn insn;
        if (pointer != taker->target &&
            elf_decode(&output->program->elf, decoder, taker->source, &insn))
            retarget_operand(&insn, pointer, output_at(output, taker->source));
    }
    decoder_destroy(decoder);
}

void move_pointers(Output *output)
{
    bool any = false;
    VEC_EACH (image, &output->images)
        any |= (*image)->takes_pointers;
    if (!any)
        return;
    move_relocations(output);
    move_old_instructions(output);
}
