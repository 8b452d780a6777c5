#include "base/cursor.h"

Cursor cursor_slice(Cursor *in, uint64_t size)
{
    uint64_t address = cursor_address(in);
    const uint8_t *bytes = cursor_take(in, size);
    return (Cursor){.data = bytes, .size = bytes ? size : 0, .base = address, .failed = in->failed};
}

void cursor_seek(Cursor *in, uint64_t offset)
{
    if (offset > in->size)
        cursor_fail(in);
    else
        in->at = offset;
}

static int64_t sign_extend(uint64_t value, unsigned bits)
{
    if (bits == 0 || bits >= 64)
        return (int64_t)value;
    uint64_t sign = (uint64_t)1 << (bits - 1);
    return (int64_t)((value ^ sign) - sign);
}

int64_t cursor_int(Cursor *in, unsigned size)
{
    return sign_extend(cursor_uint(in, size), 8 * size);
}

static uint64_t read_leb(Cursor *in, unsigned *bits)
{
    uint64_t value = 0;
    for (*bits = 0; in->at < in->size;) {
        uint8_t byte = in->data[in->at++];
        if (*bits < 64) {
            value |= (uint64_t)(byte & 0x7f) << *bits;
            *bits += 7;
        }
        if (!(byte & 0x80))
            return value;
    }
    cursor_fail(in);
    return 0;
}

uint64_t cursor_long_uleb(Cursor *in)
{
    unsigned bits = 0;
    return read_leb(in, &bits);
}

int64_t cursor_sleb(Cursor *in)
{
    unsigned bits = 0;
    uint64_t value = read_leb(in, &bits);
    return sign_extend(value, bits);
}

const char *cursor_string(Cursor *in)
{
    const uint8_t *end = cursor_left(in) ? memchr(in->data + in->at, 0, cursor_left(in)) : NULL;
    if (!end) {
        cursor_fail(in);
        return "";
    }
    return (const char *)cursor_take(in, (size_t)(end - (in->data + in->at)) + 1);
}
