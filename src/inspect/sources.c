#include "inspect/sources.h"

#include "os/file.h"
#include "recording/recorded_file.h"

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

SourceText source_text_read(const StringVec *folders, const char *path, const char *program,
                            StringVec *warnings)
{
    SourceText text = {.path = source_find(folders, path)};
    if (!text.path)
        return text;
    // The time of a copy that is found elsewhere says nothing.
    uint64_t built = program ? file_change_time(program) : 0;
    text.is_edited = built && file_is_same(text.path, path) && file_change_time(path) > built;
    if (text.is_edited)
        VEC_PUSH(warnings,
                 xformat("%s: is newer than the program, so its lines may have moved", path));
    Error *error = text_file_read(text.path, MAX_SOURCE_BYTES, NOT_TEXT, &text.file);
    if (!error)
        error = text_file_check_utf8(text.path, &text.file);
    if (error)
        VEC_PUSH(warnings, xstrdup(error->message));
    error_destroy(error);
    for (const char *line; (line = text_file_raw_line(&text.file));)
        VEC_PUSH(&text.lines, line);
    return text;
}

const char *source_text_line(const SourceText *text, uint32_t line)
{
    return line && line <= text->lines.count ? text->lines.items[line - 1] : NULL;
}

char *without_tabs(const char *line)
{
    char *copy = xstrdup(line + strspn(line, " \t"));
    for (char *tab = copy; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return copy;
}

void source_text_deinit(SourceText *text)
{
    free(text->path);
    text_file_deinit(&text->file);
    VEC_FREE(&text->lines);
    *text = (SourceText){0};
}
