#include "text/utf8.h"

#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

#define ENCODING "UTF-8"

Character character_at(const char *text)
{
    ucs4_t code = 0;
    int size = u8_strmbtouc(&code, (const uint8_t *)text);
    // An 8-bit terminal takes a lone byte for the control of that number.
    if (size <= 0)
        return (Character){uc_is_cntrl((uint8_t)*text) ? CHARACTER_CONTROL : CHARACTER_INVALID,
                           0xfffd, 1};
    return (Character){uc_is_cntrl(code) ? CHARACTER_CONTROL : CHARACTER_PLAIN, code, (size_t)size};
}

bool has_controls(const char *text)
{
    for (Character each; *text; text += each.size)
        if ((each = character_at(text)).kind == CHARACTER_CONTROL)
            return true;
    return false;
}

static void write_masked(Buffer *out, const char *text, bool keeps_invalid)
{
    while (*text) {
        const char *start = text;
        while (*text >= ' ' && *text <= '~')
            text++;
        buffer_bytes(out, start, (size_t)(text - start));
        if (!*text)
            return;
        Character each = character_at(text);
        if (each.kind == CHARACTER_PLAIN || (each.kind == CHARACTER_INVALID && keeps_invalid))
            buffer_bytes(out, text, each.size);
        else
            VEC_PUSH(out, '?');
        text += each.size;
    }
}

void write_printable(Buffer *out, const char *text)
{
    write_masked(out, text, false);
}

void write_without_controls(Buffer *out, const char *text)
{
    write_masked(out, text, true);
}

size_t columns_of(const Buffer *text)
{
    return text->count ? (size_t)u8_width(text->items, text->count, ENCODING) : 0;
}

static void write_clipped(Buffer *out, const uint8_t *line, const uint8_t *end, size_t width)
{
    bool fits = (size_t)u8_width(line, (size_t)(end - line), ENCODING) <= width;
    const uint8_t *cut = fits ? end : line;
    for (size_t columns = 0; cut < end;) {
        ucs4_t code = 0;
        size_t size = (size_t)u8_mbtouc(&code, cut, (size_t)(end - cut));
        columns += (size_t)u8_width(cut, size, ENCODING);
        if (columns >= width)
            break;
        cut += size;
    }
    buffer_bytes(out, line, (size_t)(cut - line));
    if (!fits)
        buffer_format(out, "…");
}

void clip_lines(Buffer *text, size_t width)
{
    Buffer clipped = {0};
    for (size_t at = 0; at < text->count;) {
        const uint8_t *newline = memchr(text->items + at, '\n', text->count - at);
        const uint8_t *end = newline ? newline : text->items + text->count;
        write_clipped(&clipped, text->items + at, end, width);
        buffer_fill(&clipped, '\n', newline != NULL);
        at = (size_t)(end - text->items) + 1;
    }
    VEC_FREE(text);
    *text = clipped;
}
