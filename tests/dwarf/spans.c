// Sorting by key, and flattening ranges that overlap.
#include "dwarf/spans.h"

#include "base/sort.h"
#include "property.h"

static int compare_key_then_order(const void *a, const void *b)
{
    const Span *first = a;
    const Span *second = b;
    return first->start != second->start ? COMPARE(first->start, second->start)
                                         : COMPARE(first->value, second->value);
}

static void sorts_stably(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        Random random = {seed};
        Spans items = {0};
        uint64_t count = random_below(&random, 400);
        uint64_t in_order = random_below(&random, count + 1);
        for (uint32_t i = 0; i < count; i++) {
            VEC_PUSH(&items, {random_number(&random) - 1, .value = i});
            if (i + 1 == in_order)
                VEC_SORT(&items, compare_key_then_order);
        }
        Spans expected = {0};
        VEC_APPEND(&expected, items.items, items.count);
        VEC_SORT(&expected, compare_key_then_order);
        VEC_SORT_BY_KEY(&items);
        for (size_t i = 0; i < items.count; i++)
            assert_int_equal(items.items[i].value, expected.items[i].value);
        VEC_FREE(&expected);
        VEC_FREE(&items);
    }
}

static void the_highest_value_stays(void **state)
{
    (void)state;
    enum {
        SIZE = 100
    };
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Random random = {seed};
        Spans spans = {0};
        uint32_t painted[SIZE] = {0};
        for (uint64_t count = random_below(&random, 20); count--;) {
            Span span = {random_below(&random, SIZE), 0, 0};
            span.end = random_below(&random, SIZE);
            span.value = 1 + (uint32_t)random_below(&random, 9);
            VEC_PUSH(&spans, span);
            for (uint64_t at = span.start; at < span.end; at++)
                painted[at] = MAX(painted[at], span.value);
        }
        spans_flatten(&spans);
        for (uint64_t at = 0; at < SIZE; at++)
            assert_int_equal(span_at(&spans, at) ? span_at(&spans, at)->value : 0, painted[at]);
        VEC_FREE(&spans);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_stably),
        cmocka_unit_test(the_highest_value_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
