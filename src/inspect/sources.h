// Source files: finding them where they are now, and reading them line by line.
#pragma once

#include "text/text_file.h"

// The file that the compiler knew as `path`: the longest ending of it that exists in one of the
// folders, or else `path` itself. NULL if there is none. The caller frees it.
char *source_find(const StringVec *folders, const char *path);
// Whether the path lies in one of the folders, as it is written or once links are followed.
bool source_is_within(const StringVec *folders, const char *path);

#define EDITED_MARK "[edited since the build]"

typedef struct {
    char *path;      // where it was found; NULL if it was not
    bool is_edited;  // since the program was built
    TextFile file;
    VEC(const char *) lines;  // without their endings
} SourceText;

// A file that cannot be read has no lines. That gets a warning, and so does one that is not UTF-8,
// or is newer than `program`, which may be NULL.
SourceText source_text_read(const StringVec *folders, const char *path, const char *program,
                            StringVec *warnings);
// Lines count from 1. NULL if there is no such line.
const char *source_text_line(const SourceText *text, uint32_t line);
void source_text_deinit(SourceText *text);

// A line with no indent, and a space for each other tab. The caller frees it.
char *without_tabs(const char *line);
