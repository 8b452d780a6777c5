#include "rewrite/emit/debug/abbreviations.h"

#include "base/hash.h"

static void encode_shape(Buffer *shape, const Die *die)
{
    shape->count = 0;
    buffer_uleb(shape, die->tag);
    buffer_uint(shape, die->has_children, 1);
    VEC_EACH (attribute, &die->attributes) {
        buffer_uleb(shape, attribute->name);
        buffer_uleb(shape, attribute->form);
        if (attribute->form == DW_FORM_implicit_const)
            buffer_sleb(shape, (int64_t)attribute->value);
    }
    buffer_uint(shape, 0, 2);
}

static bool has_shape(const AbbreviationWriter *writer, uint64_t code)
{
    uint64_t offset = writer->offsets.items[code - 1];
    return range_fits(offset, writer->shape.count, writer->out->count) &&
           memcmp(writer->out->items + offset, writer->shape.items, writer->shape.count) == 0;
}

uint64_t abbreviation_for(AbbreviationWriter *writer, const Die *die)
{
    encode_shape(&writer->shape, die);
    uint64_t key = key_of_bytes(writer->shape.items, writer->shape.count);
    uint64_t *code = map_at(&writer->codes, key);
    if (*code == 0 || !has_shape(writer, *code)) {
        *code = writer->offsets.count + 1;
        buffer_uleb(writer->out, *code);
        VEC_PUSH(&writer->offsets, writer->out->count);
        buffer_bytes(writer->out, writer->shape.items, writer->shape.count);
    }
    return *code;
}

void abbreviations_finish(AbbreviationWriter *writer)
{
    buffer_uint(writer->out, 0, 1);
    VEC_FREE(&writer->shape);
    VEC_FREE(&writer->offsets);
    map_deinit(&writer->codes);
}
