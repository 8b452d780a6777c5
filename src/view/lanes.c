#include "view/lanes.h"

enum {
    MOST_SPANS = 400000,
    DEEPEST_LANE = (1 << 24) - 1,
};

Lane *lanes_find(Lanes *lanes, uint32_t thread, LaneKind kind, uint32_t depth)
{
    depth = MIN(depth, DEEPEST_LANE);
    uint64_t key = (uint64_t)thread << 32 | (uint64_t)kind << 24 | depth;
    uint32_t number =
        VEC_INTERN(&lanes->lanes, &lanes->numbers, key, {key, thread, depth, kind, .spans = {0}});
    return &lanes->lanes.items[number];
}

static void append(Lanes *lanes, Lane *lane, LaneSpan span)
{
    while (lane->spans.count) {
        LaneSpan last = VEC_LAST(&lane->spans);
        if (span.start >= last.end && span.end - last.start >= lanes->resolution)
            break;
        LaneSpan merged = last.longest >= span.longest ? last : span;
        merged.start = MIN(last.start, span.start);
        merged.end = MAX(last.end, span.end);
        merged.count = last.count + span.count;
        span = merged;
        lane->spans.count--;
        lanes->span_count--;
    }
    VEC_PUSH(&lane->spans, span);
    lanes->span_count++;
}

static void coarsen(Lanes *lanes)
{
    lanes->resolution = MAX(2 * lanes->resolution, 1000);
    lanes->span_count = 0;
    VEC_EACH (lane, &lanes->lanes) {
        size_t count = lane->spans.count;
        lane->spans.count = 0;
        for (size_t i = 0; i < count; i++)
            append(lanes, lane, lane->spans.items[i]);
    }
}

void lanes_add(Lanes *lanes, Lane *lane, LaneSpan span)
{
    span.count = 1;
    span.longest = span.end - span.start;
    lanes->added++;
    append(lanes, lane, span);
    // A lane's last span cannot be merged away, so those do not count.
    while (lanes->span_count > MOST_SPANS + lanes->lanes.count &&
           lanes->resolution < UINT64_MAX / 2)
        coarsen(lanes);
}

void lanes_deinit(Lanes *lanes)
{
    VEC_EACH (lane, &lanes->lanes)
        VEC_FREE(&lane->spans);
    VEC_FREE(&lanes->lanes);
    map_deinit(&lanes->numbers);
}
