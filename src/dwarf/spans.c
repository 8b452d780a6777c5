#include "dwarf/spans.h"

#include "base/heap.h"
#include "base/sort.h"

static bool is_higher(Span a, Span b)
{
    return a.value > b.value;
}

static void append(Spans *flat, Span span)
{
    if (flat->count && VEC_LAST(flat).end == span.start && VEC_LAST(flat).value == span.value)
        VEC_LAST(flat).end = span.end;
    else
        VEC_PUSH(flat, span);
}

void spans_flatten(Spans *spans)
{
    VEC_SORT_BY_KEY(spans);
    Spans flat = {0};
    Spans begun = {0};  // a heap by value; those that have ended leave once they are on top
    uint64_t at = 0;
    for (size_t next = 0; next <= spans->count; next++) {
        uint64_t limit = next < spans->count ? spans->items[next].start : UINT64_MAX;
        while (begun.count && at < limit) {
            Span top = begun.items[0];
            if (top.end > at) {
                append(&flat, (Span){at, MIN(top.end, limit), top.value});
                at = MIN(top.end, limit);
            } else {
                HEAP_REPLACE_FIRST(&begun, VEC_POP(&begun), is_higher);
            }
        }
        at = limit;
        if (next < spans->count)
            HEAP_PUSH(&begun, spans->items[next], is_higher);
    }
    VEC_FREE(&begun);
    VEC_FREE(spans);
    *spans = flat;
}

const Span *span_at(const Spans *spans, uint64_t address)
{
    size_t after = VEC_LOWER_BOUND(spans, address + 1);
    return after && address < spans->items[after - 1].end ? &spans->items[after - 1] : NULL;
}
