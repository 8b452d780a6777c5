#include "text/text_file.h"

#include <ctype.h>
#include <iconv.h>
#include <stdio.h>
#include <sys/stat.h>

#define UTF8_MARK "\xef\xbb\xbf"

// Not mapped, since it may be a pipe: --skip-file <(...).
static Error *read_all(const char *path, size_t max_size, Buffer *bytes)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_from_errno("%s", path);
    struct stat status;
    bool fits = fstat(fileno(file), &status) != 0 || (uint64_t)status.st_size <= max_size;
    char chunk[4096];
    for (size_t size; fits && (size = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        buffer_bytes(bytes, chunk, size);
        fits = bytes->count <= max_size;
    }
    Error *error = ferror(file) ? error_from_errno("%s", path) : NULL;
    if (!error && !fits)
        error = error_new("%s: is larger than the limit of %zu MiB", path, max_size >> 20);
    fclose(file);
    return error;
}

// Leaves the bytes as they are unless they start with UTF-16's byte order mark.
static void convert_from_utf16(Buffer *bytes)
{
    if (bytes->count < 2 ||
        (memcmp(bytes->items, "\xff\xfe", 2) != 0 && memcmp(bytes->items, "\xfe\xff", 2) != 0))
        return;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return;
    Buffer text = {0};
    VEC_ZEROED(&text, 2 * bytes->count);
    char *from = (char *)bytes->items;
    char *to = (char *)text.items;
    size_t left = bytes->count;
    size_t room = text.count;
    if (iconv(converter, &from, &left, &to, &room) != (size_t)-1) {
        bytes->count = 0;
        buffer_bytes(bytes, text.items, text.count - room);
    }
    iconv_close(converter);
    VEC_FREE(&text);
}

static Error *decode(const char *path, const char *not_text, TextFile *file)
{
    convert_from_utf16(&file->bytes);
    buffer_string(&file->bytes, "");
    char *text = (char *)file->bytes.items;
    if (strlen(text) + 1 != file->bytes.count)
        return error_new("%s: %s", path, not_text);
    file->rest = text + (strncmp(text, UTF8_MARK, strlen(UTF8_MARK)) == 0 ? strlen(UTF8_MARK) : 0);
    return NULL;
}

Error *text_file_read(const char *path, size_t max_size, const char *not_text, TextFile *file)
{
    *file = (TextFile){0};
    TRY(read_all(path, max_size, &file->bytes));
    return decode(path, not_text, file);
}

Error *text_file_of(const char *path, const void *bytes, size_t size, const char *not_text,
                    TextFile *file)
{
    *file = (TextFile){0};
    buffer_bytes(&file->bytes, bytes, size);
    return decode(path, not_text, file);
}

// A '#' inside a word belongs to a name, as in {lambda()#1}.
static char *trim(char *line)
{
    line += strspn(line, " \t");
    char *end = strchrnul(line, '#');
    while (*end && end > line && !isblank((uint8_t)end[-1]))
        end = strchrnul(end + 1, '#');
    while (end > line && isspace((uint8_t)end[-1]))
        end--;
    *end = '\0';
    return line;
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
    file->rest = NULL;
}
