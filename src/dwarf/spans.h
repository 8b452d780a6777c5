// Maps addresses to numbers, from ranges that may overlap.
#pragma once

#include "base/vec.h"

typedef struct {
    uint64_t start, end;
    uint32_t value;
} Span;

typedef VEC(Span) Spans;

// Sorts and cuts them so that none overlap. Where several did, the highest value stays.
void spans_flatten(Spans *spans);
// After that; NULL if none holds the address.
const Span *span_at(const Spans *spans, uint64_t address);
