// Finds what the passes say about an address in the copy.
#include "rewrite/verify/checker.h"

const CodeSpan *fragment_span_at(CopyChecker *c, const Fragment *fragment, uint32_t offset)
{
    const CodeSpan *first = fragment->spans.items;
    const CodeSpan *last = &VEC_LAST(&fragment->spans);
    if (c->span >= first && c->span <= last && c->span->offset <= offset) {
        for (const CodeSpan *near = c->span; near <= last && near < c->span + 2; near++)
            if (near == last || near[1].offset > offset)
                return c->span = near;
    }
    while (first < last) {
        const CodeSpan *middle = last - (last - first) / 2;
        if (middle->offset <= offset)
            first = middle;
        else
            last = middle - 1;
    }
    return c->span = first;
}

const CodeSpan *span_before(CopyChecker *c, uint64_t address)
{
    const CodeSpan *current = c->span;
    const Fragment *fragment = fragment_at(c, address - 1);
    uint32_t offset = fragment ? (uint32_t)(address - fragment->code.address) : 0;
    const CodeSpan *span = fragment ? fragment_span_at(c, fragment, offset - 1) : NULL;
    c->span = current;
    return span && (span == &VEC_LAST(&fragment->spans) ? fragment->size : span[1].offset) == offset
               ? span
               : NULL;
}
