#include "text/text.h"

#include <inttypes.h>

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
