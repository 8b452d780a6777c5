// Reading whole files, and writing files that appear whole or not at all.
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

// A file being written. It has no name until it is committed, so a kill leaves nothing behind.
// (On file systems without O_TMPFILE it has a hidden one.)
typedef struct {
    int fd;
    char *path, *temporary;
} NewFile;

Error *new_file_open(const char *path, mode_t mode, NewFile *file);
Error *new_file_write(NewFile *file, const void *bytes, size_t size);
// Grows the file to `size` with zeros that have disk space behind them.
Error *new_file_reserve(NewFile *file, uint64_t size);
// Gives the file its name, replacing any file there.
Error *new_file_commit(NewFile *file);
// Discards the file unless it was committed. Safe after a failed open.
void new_file_close(NewFile *file);

// Open, write, commit and close.
Error *file_write(const char *path, const void *bytes, size_t size, mode_t mode);

// 0666 less the umask: the mode for an ordinary data file.
mode_t file_default_mode(void);
// Whether both paths exist and name one file.
bool file_is_same(const char *a, const char *b);

// A pointer into `path`, after its last slash.
const char *path_name(const char *path);
// The caller frees these two. The path need not exist.
char *path_folder(const char *path);
char *path_absolute(const char *path);
