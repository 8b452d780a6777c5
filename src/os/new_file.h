// The one rule for the files that hone writes. Each appears whole or not at all, and never costs
// the earlier result. It replaces only an empty file or one of its own kind, and never an input.
//
// A growing file is whole at every length, but gets its name before it holds much. So the one that
// had the name is kept, with ".old" after it.
#pragma once

#include "base/error.h"
#include "base/vec.h"
#include "os/file_kind.h"

#include <sys/types.h>

// Why a command that reads `inputs`, which may be NULL, must not write a file of this kind here.
// Opening and committing ask again, without the inputs.
Error *check_output(const char *path, FileKind kind, const StringVec *inputs);

// A file being written. It has no name until it is committed, so a kill leaves nothing behind.
// (On file systems without O_TMPFILE it has a hidden one.)
typedef struct {
    int fd;
    FileKind kind;
    char *path, *temporary;
} NewFile;

// If `path` is a symbolic link, the file is the one that it leads to.
Error *new_file_open(const char *path, FileKind kind, mode_t mode, NewFile *file);
// The kernel caches a file in pieces as large as the writes that made it, and maps a whole piece of
// a program at its first touch. So the first of these writes little at a time.
Error *new_file_write(NewFile *file, const void *bytes, size_t size);
Error *new_file_write_at_once(NewFile *file, const void *bytes, size_t size);
// Grows the file to `size` with zeros that have disk space behind them.
Error *new_file_reserve(NewFile *file, uint64_t size);
// Gives the file its name.
Error *new_file_commit(NewFile *file);
// Discards the file unless it was committed. Safe after a failed open.
void new_file_close(NewFile *file);

// Open, write, commit and close.
Error *file_write(const char *path, FileKind kind, const void *bytes, size_t size, mode_t mode);

// A file with no name in the folder of `path`, which /proc/self/fd can give one; or -1.
int open_unnamed_beside(const char *path);
// 0666 less the umask: the mode for an ordinary data file.
mode_t file_default_mode(void);
