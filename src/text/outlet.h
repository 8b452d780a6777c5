// Where text goes that may be too long to hold in memory.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

typedef struct {
    Buffer *out;
    Error *(*drain)(void *context);  // writes `out` and empties it; NULL to let it grow
    void *context;
} Outlet;

static inline Error *outlet_relieve(const Outlet *outlet)
{
    return outlet->drain && outlet->out->count >= 1 << 20 ? outlet->drain(outlet->context) : NULL;
}
