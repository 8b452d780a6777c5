// Where text goes that may be too long to hold in memory.
#pragma once

#include "base/buffer.h"

typedef struct {
    Buffer *out;
    Error *(*drain)(void *context);  // writes `out` and empties it; NULL to let it grow
    void *context;
} Outlet;

// The last byte stays behind, for the JSON writer.
static inline Error *outlet_relieve(const Outlet *outlet)
{
    if (!outlet->drain || outlet->out->count < 1 << 20)
        return NULL;
    uint8_t last = VEC_POP(outlet->out);
    Error *error = outlet->drain(outlet->context);
    VEC_PUSH(outlet->out, last);
    return error;
}
