// Reading whole files, and taking paths apart.
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef struct {
    const uint8_t *data;  // NULL for an empty file
    size_t size;
    mode_t mode;
} MappedFile;

// Maps a regular file read-only.
Error *file_map(const char *path, MappedFile *file);
void file_unmap(MappedFile *file);

// Whether both paths exist and name one file.
bool file_is_same(const char *a, const char *b);

// A pointer into `path`, after its last slash.
const char *path_name(const char *path);
// The caller frees these two. The path need not exist.
char *path_folder(const char *path);
char *path_absolute(const char *path);
