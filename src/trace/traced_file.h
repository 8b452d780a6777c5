// What the collector needs to know of a file whose functions were given probes.
#pragma once

#include "base/vec.h"

typedef struct {
    uint64_t address;
    char *name;
    uint32_t frame_bytes;  // the least that it has on the stack when it makes a call
} TracedFunction;

// From `address` on, new code stands for the original's at `origin`.
typedef struct {
    uint64_t address, origin;
} CodeOrigin;

typedef struct {
    char *original, *copy;
    StringVec links;                // the original's other hard links
    VEC(TracedFunction) functions;  // numbered on from the last file's
    VEC(CodeOrigin) origins;        // by address
} TracedFile;

typedef VEC(TracedFile) TracedFiles;

void traced_file_deinit(TracedFile *file);
