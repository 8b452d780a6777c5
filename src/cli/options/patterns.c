#include "cli/options/patterns.h"

#include "text/text_file.h"

enum {
    MAX_FILE_SIZE = 1 << 28
};

Error *read_pattern_file(const char *path, StringVec *patterns)
{
    TextFile file;
    Error *error = text_file_read(path, MAX_FILE_SIZE, NOT_TEXT, &file);
    if (!error)
        error = text_file_check_utf8(path, &file);
    for (const char *line; !error && (line = text_file_line(&file));)
        VEC_PUSH(patterns, xstrdup(line));
    text_file_deinit(&file);
    return error;
}
