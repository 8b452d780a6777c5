#include "base/buffer.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SHORT_TEXT_BYTES = 256
};

void buffer_bytes(Buffer *out, const void *bytes, size_t size)
{
    VEC_APPEND(out, bytes, size);
}

void buffer_fill(Buffer *out, uint8_t byte, size_t size)
{
    VEC_RESERVE(out, out->count + size);
    memset(out->items + out->count, byte, size);
    out->count += size;
}

void buffer_align(Buffer *out, size_t alignment)
{
    buffer_fill(out, 0, align_up(out->count, alignment) - out->count);
}

void buffer_uint(Buffer *out, uint64_t value, unsigned size)
{
    VEC_RESERVE(out, out->count + size);
    store_uint(out->items + out->count, value, size);
    out->count += size;
}

void buffer_uleb(Buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        VEC_PUSH(out, (uint8_t)(value | 0x80));
    VEC_PUSH(out, (uint8_t)value);
}

void buffer_sleb(Buffer *out, int64_t value)
{
    for (; value < -64 || value > 63; value >>= 7)
        VEC_PUSH(out, (uint8_t)(value | 0x80));
    VEC_PUSH(out, (uint8_t)(value & 0x7f));
}

void buffer_string(Buffer *out, const char *text)
{
    buffer_bytes(out, text, strlen(text) + 1);
}

char *buffer_text(Buffer *out)
{
    VEC_PUSH(out, 0);
    return (char *)out->items;
}

void buffer_format(Buffer *out, const char *format, ...)
{
    char small[SHORT_TEXT_BYTES];
    va_list args;
    va_start(args, format);
    size_t length = (size_t)vsnprintf(small, sizeof small, format, args);
    va_end(args);
    if (length < sizeof small) {
        buffer_bytes(out, small, strlen(small));
        return;
    }
    va_start(args, format);
    char *text = xvformat(format, args);
    va_end(args);
    buffer_bytes(out, text, strlen(text));
    free(text);
}

unsigned uleb_size(uint64_t value)
{
    unsigned size = 1;
    for (; value >= 0x80; value >>= 7)
        size++;
    return size;
}

Error *buffer_read(Buffer *out, int fd, const char *name, size_t limit)
{
    struct stat status;
    bool may_fit = fstat(fd, &status) || (size_t)status.st_size <= limit;
    while (may_fit && out->count <= limit) {
        if (out->count == out->capacity) {
            size_t capacity = MIN(2 * out->count + (1 << 16), limit + 1);
            uint8_t *items = realloc(out->items, capacity);
            if (!items)
                return error_from_errno("%s", name);
            *out = (Buffer){items, out->count, capacity};
        }
        ssize_t size = read(fd, out->items + out->count, out->capacity - out->count);
        if (size <= 0)
            return size ? error_from_errno("%s", name) : NULL;
        out->count += (size_t)size;
    }
    return error_new("%s: is larger than the limit of %zu MiB", name, limit >> 20);
}
