#include "text/text.h"

#include <inttypes.h>

// The length of the UTF-8 character at `text`, or 0 if there is no valid one.
static size_t read_character(const char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code >= 0xf8)
        return 0;
    size_t length = 2 + (size_t)(*code >= 0xe0) + (size_t)(*code >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

// Copies the leading characters that no format treats specially, and returns the rest.
static const char *write_plain_run(Buffer *out, const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    buffer_bytes(out, text, (size_t)(end - text));
    return end;
}

void write_json_string(Buffer *out, const char *text)
{
    if (!text) {
        buffer_format(out, "null");
        return;
    }
    VEC_PUSH(out, '"');
    while (*(text = write_plain_run(out, text))) {
        uint32_t code = 0;
        size_t length = read_character(text, &code);
        if (!length || is_control(code))
            buffer_format(out, "\\u%04x", length ? code : 0xfffd);
        else if (code == '"' || code == '\\')
            buffer_format(out, "\\%c", *text);
        else
            buffer_bytes(out, text, length);
        text += MAX(length, 1);
    }
    VEC_PUSH(out, '"');
}

void write_printable(Buffer *out, const char *text)
{
    while (*(text = write_plain_run(out, text))) {
        uint32_t code = 0;
        size_t length = read_character(text, &code);
        if (!length || is_control(code))
            VEC_PUSH(out, '?');
        else
            buffer_bytes(out, text, length);
        text += MAX(length, 1);
    }
}

void write_quoted(Buffer *out, const char *word)
{
    Buffer printable = {0};
    write_printable(&printable, word);
    bool plain = *word && !strpbrk(word, " !\"#$&'()*;<>?[\\]^`{|}~");
    buffer_fill(out, '\'', !plain);
    VEC_EACH (byte, &printable) {
        if (*byte == '\'')
            buffer_format(out, "'\\'");
        VEC_PUSH(out, *byte);
    }
    buffer_fill(out, '\'', !plain);
    VEC_FREE(&printable);
}

void write_command(Buffer *out, char *const *argv)
{
    for (; argv && *argv; argv++) {
        buffer_fill(out, ' ', out->count > 0);
        write_quoted(out, *argv);
    }
}

void write_count(Buffer *out, uint64_t count)
{
    uint64_t unit = 1;
    while (count / unit >= 1000)
        unit *= 1000;
    buffer_format(out, "%" PRIu64, count / unit);
    while ((unit /= 1000) > 0)
        buffer_format(out, ",%03" PRIu64, count / unit % 1000);
}

void write_size(Buffer *out, uint64_t bytes)
{
    if (bytes < 1000)
        buffer_format(out, "%" PRIu64 " B", bytes);
    else if (bytes < 999950)
        buffer_format(out, "%.1f kB", (double)bytes / 1e3);
    else
        buffer_format(out, "%.1f MB", (double)bytes / 1e6);
}

void write_seconds(Buffer *out, double seconds)
{
    if (seconds < 1)
        buffer_format(out, "%.1f ms", seconds * 1e3);
    else
        buffer_format(out, "%.2f s", seconds);
}

void write_nanoseconds(Buffer *out, double nanoseconds)
{
    if (nanoseconds < 1e3)
        buffer_format(out, "%.*f ns", nanoseconds && nanoseconds < 100, nanoseconds);
    else if (nanoseconds < 1e6)
        buffer_format(out, "%.1f us", nanoseconds / 1e3);
    else
        write_seconds(out, nanoseconds / 1e9);
}

void clip_lines(Buffer *text, size_t width)
{
    Buffer clipped = {0};
    size_t column = 0;
    size_t last_that_fits = 0;
    VEC_EACH (byte, text) {
        bool starts_character = (*byte & 0xc0) != 0x80;
        column = *byte == '\n' ? 0 : column + starts_character;
        if (starts_character && column == width)
            last_that_fits = clipped.count;
        if (starts_character && column == width + 1) {
            clipped.count = last_that_fits;
            buffer_format(&clipped, "…");
        }
        if (column <= width)
            VEC_PUSH(&clipped, *byte);
    }
    VEC_FREE(text);
    *text = clipped;
}
