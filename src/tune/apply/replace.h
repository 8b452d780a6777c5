// Giving a file new contents while it may be in use. Each of its names holds a whole file at every
// moment, and running programs keep the one that they have.
#pragma once

#include "base/buffer.h"

#include <sys/stat.h>

// A zeroed one can be closed.
typedef struct {
    const char *path;
    struct stat old;
    char *source;    // a path to the new file
    bool is_hidden;  // `source` is a real name, since the file system has no unnamed files
    int fd;
} Replacement;

// Writes the new file, with the owner, mode, times and extended attributes of the one at `path`.
// Nothing that others can see changes yet. Close it even after an error.
Error *replacement_prepare(const char *path, const struct stat *old, const Buffer *contents,
                           Replacement *replacement);
// Moves `links` to the new file, and then its own path. `staging` is a name to use on the way.
// Refuses a file whose status is no longer `old`.
Error *replacement_commit(Replacement *replacement, const StringVec *links, const char *staging);
void replacement_close(Replacement *replacement);

// Makes each of `links` a name of the file at `source`.
Error *relink(const char *source, const StringVec *links, const char *staging);
// Removes what a killed replacement may have left beside `path`.
void remove_leftovers(const char *path);
