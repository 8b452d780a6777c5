#include "text/text_file.h"

#include <ctype.h>
#include <fcntl.h>
#include <unistd.h>
#include <unistr.h>

#define UTF8_MARK "\xef\xbb\xbf"

static Error *begin_lines(const char *path, const char *not_text, TextFile *file)
{
    char *text = buffer_text(&file->bytes);
    if (strlen(text) + 1 != file->bytes.count)
        return error_new("%s: %s" SAVE_AS_UTF8, path, not_text);
    file->rest =
        text + (!file->line_number && starts_with(text, UTF8_MARK) ? strlen(UTF8_MARK) : 0);
    return NULL;
}

Error *text_file_read(const char *path, size_t max_size, const char *not_text, TextFile *file)
{
    *file = (TextFile){0};
    // Not mapped, since it may be a pipe: --skip-file <(...).
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_from_errno("%s", path);
    Error *error = buffer_read(&file->bytes, fd, path, max_size);
    close(fd);
    return error ? error : begin_lines(path, not_text, file);
}

Error *text_file_of(const char *path, const void *bytes, size_t size, const char *not_text,
                    TextFile *file)
{
    *file = (TextFile){0};
    buffer_bytes(&file->bytes, bytes, size);
    return begin_lines(path, not_text, file);
}

Error *text_file_refill(int descriptor, const char *name, size_t max_line, TextFile *file)
{
    Buffer *unread = &file->unread;
    const uint8_t *newline = NULL;
    for (ssize_t size = 1; size && !newline;) {
        if (unread->count > max_line)
            return error_new("%s: line %zu is longer than the limit of %zu KiB", name,
                             file->line_number + 1, max_line >> 10);
        uint8_t chunk[1 << 16];
        if ((size = read(descriptor, chunk, sizeof chunk)) < 0)
            return error_from_errno("cannot read %s", name);
        buffer_bytes(unread, chunk, (size_t)size);
        newline = memrchr(unread->items, '\n', unread->count);
        file->has_ended = size == 0;
    }
    size_t whole = newline ? (size_t)(newline + 1 - unread->items) : unread->count;
    file->bytes.count = 0;
    buffer_bytes(&file->bytes, unread->items, whole);
    memmove(unread->items, unread->items + whole, unread->count -= whole);
    return begin_lines(name, NOT_TEXT, file);
}

Error *text_file_check_utf8(const char *path, const TextFile *file)
{
    const char *bad = (const char *)u8_check((const uint8_t *)file->rest, strlen(file->rest));
    if (!bad)
        return NULL;
    size_t line = file->line_number + 1;
    for (const char *at = file->rest; at < bad; at++)
        line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
    return error_new("%s: line %zu is not UTF-8; save the file as UTF-8", path, line);
}

char *trim_blanks(char *text)
{
    text += strspn(text, " \t");
    char *end = text + strlen(text);
    while (end > text && isspace((uint8_t)end[-1]))
        end--;
    *end = '\0';
    return text;
}

// A '#' inside a word belongs to a name, as in {lambda()#1}.
static char *trim(char *line)
{
    char *end = strchrnul(line, '#');
    while (*end && end > line && !isblank((uint8_t)end[-1]))
        end = strchrnul(end + 1, '#');
    *end = '\0';
    return trim_blanks(line);
}

char *text_file_raw_line(TextFile *file)
{
    char *line = file->rest;
    if (!line || !*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    file->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    file->line_number++;
    *end = '\0';
    return line;
}

char *text_file_line(TextFile *file)
{
    for (char *line; (line = text_file_raw_line(file));) {
        line = trim(line);
        if (*line)
            return line;
    }
    return NULL;
}

void text_file_deinit(TextFile *file)
{
    VEC_FREE(&file->bytes);
    VEC_FREE(&file->unread);
    file->rest = NULL;
}
