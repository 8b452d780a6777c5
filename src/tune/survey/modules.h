// The executables and libraries that a command was seen to use, and its time in each.
#pragma once

#include "base/map.h"

typedef struct {
    char *path;
    uint32_t launcher;  // the module that first started or loaded it, or NONE
    uint64_t samples;
    U64Vec offsets;            // in the file, of those samples, if they are known
    uint64_t process_samples;  // in any file, of the processes that it is the program of
} Module;

typedef struct {
    VEC(Module) all;
    Map by_path;       // from the hash of a path to its index plus one
    uint64_t samples;  // in all, with those outside any file
} Modules;

// The index of the module, added if new.
uint32_t modules_add(Modules *modules, const char *path, uint32_t launcher);
void modules_deinit(Modules *modules);
