#include "dwarf/spans.h"

#include "base/sort.h"

static void heap_push(Spans *heap, Span span)
{
    size_t at = heap->count;
    VEC_PUSH(heap, span);
    for (; at > 0 && heap->items[(at - 1) / 2].value < span.value; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = span;
}

static void heap_pop(Spans *heap)
{
    Span last = VEC_POP(heap);
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->items[child + 1].value > heap->items[child].value;
        if (heap->items[child].value <= last.value)
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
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
                heap_pop(&begun);
            }
        }
        at = limit;
        if (next < spans->count)
            heap_push(&begun, spans->items[next]);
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
