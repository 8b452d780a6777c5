#include "inspect/sources.h"

#include "os/file.h"

#include <sys/stat.h>

enum {
    MAX_SOURCE_BYTES = 256 << 20
};

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

char *source_find(const StringVec *folders, const char *path)
{
    for (const char *ending = path; *(ending += strspn(ending, "/"));
         ending += strcspn(ending, "/")) {
        VEC_EACH (folder, folders) {
            char *candidate = xformat("%s/%s", *folder, ending);
            if (is_file(candidate))
                return candidate;
            free(candidate);
        }
    }
    return is_file(path) ? xstrdup(path) : NULL;
}

static char *resolve(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : path_absolute(path);
}

bool source_is_within(const StringVec *folders, const char *path)
{
    char *file = resolve(path);
    bool is_within = false;
    VEC_EACH (folder, folders) {
        char *top = resolve(*folder);
        size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
        is_within |= strncmp(file, top, length) == 0 && file[length] == '/';
        free(top);
    }
    free(file);
    return is_within && path[0] == '/';
}

// As for compilers, a line ends with LF, CRLF or a lone CR.
static void split_lines(SourceText *text, size_t size)
{
    char *at = text->bytes + (strncmp(text->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (char *end = text->bytes + size; at < end; at++) {
        VEC_PUSH(&text->lines, at);
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        bool is_pair = at[0] == '\r' && at[1] == '\n';
        *at = '\0';
        at += is_pair;
    }
}

SourceText source_text_read(const StringVec *folders, const char *path)
{
    SourceText text = {.path = source_find(folders, path)};
    MappedFile file = {0};
    Error *error = text.path ? file_map(text.path, &file) : NULL;
    if (error) {
        error_destroy(error);
    } else if (file.size && file.size <= MAX_SOURCE_BYTES) {
        text.bytes = xcalloc(file.size + 1, 1);
        memcpy(text.bytes, file.data, file.size);
        split_lines(&text, file.size);
    }
    file_unmap(&file);
    return text;
}

const char *source_text_line(const SourceText *text, uint32_t line)
{
    return line && line <= text->lines.count ? text->lines.items[line - 1] : NULL;
}

void source_text_deinit(SourceText *text)
{
    free(text->path);
    free(text->bytes);
    VEC_FREE(&text->lines);
    *text = (SourceText){0};
}
