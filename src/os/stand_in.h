// A file that takes the place of another for the length of one command.
#pragma once

#include "base/vec.h"

// It owns nothing.
typedef struct {
    const char *original;    // a real path
    const StringVec *links;  // the original's other hard links
    const char *launcher;    // a program known to start or load the original, or NULL
    const char *copy;
} StandIn;

typedef VEC(StandIn) StandIns;

// Whether the file is set-id or has capabilities. A stand-in would run without them.
bool is_privileged(const char *path);
