// Reads the finished output as a stranger would, and checks it against the original.
#pragma once

#include "rewrite/emit/output.h"

typedef struct {
    uint64_t function;  // its old address
    uint64_t where;     // in the output, or 0
    const char *problem;
} Rejection;

typedef VEC(Rejection) Rejections;

// If it is the copies of some functions that are wrong, they are appended to `rejections`.
Error *verify_output(const Output *output, unsigned threads, Rejections *rejections);
