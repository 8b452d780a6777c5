#include "rewrite/emit/image.h"

void piece_add_field(Piece *piece, FieldKind field, uint8_t kind, uint64_t target, int64_t addend)
{
    VEC_PUSH(&piece->fixups, {target, (uint32_t)piece->bytes.count, kind, field});
    buffer_uint(&piece->bytes, (uint64_t)addend, field == FIELD_ABSOLUTE_64 ? 8 : 4);
}

void piece_deinit(Piece *piece)
{
    VEC_FREE(&piece->bytes);
    VEC_FREE(&piece->fixups);
}

void image_destroy(Image *image)
{
    if (!image)
        return;
    for (Fragment *f = image->fragments; f < image->fragments + FRAGMENT_COUNT; f++) {
        piece_deinit(&f->code);
        VEC_EACH (run, &f->runs) {
            piece_deinit(&run->lsda);
            VEC_FREE(&run->cfi);
        }
        VEC_FREE(&f->runs);
        VEC_FREE(&f->spans);
    }
    VEC_EACH (table, &image->tables)
        piece_deinit(&table->piece);
    VEC_FREE(&image->tables);
    VEC_FREE(&image->executed);
    VEC_FREE(&image->inlined);
    free(image);
}
