// JSON is the same wherever a drain falls, and lines are clipped by columns.
#include "property.h"
#include "text/json.h"
#include "text/outlet.h"

typedef struct {
    Buffer pending, written;
} Sink;

static Error *drain(void *context)
{
    Sink *sink = context;
    buffer_bytes(&sink->written, sink->pending.items, sink->pending.count);
    sink->pending.count = 0;
    return NULL;
}

static Buffer write_rows(bool drains)
{
    Sink sink = {0};
    Outlet outlet = {&sink.pending, drains ? drain : NULL, &sink};
    json_open_rows(outlet.out);
    for (uint64_t i = 0; i < 200000; i++) {
        json_open_row(outlet.out);
        json_count(outlet.out, "n", i);
        json_close(outlet.out, '}');
        assert_null(outlet_relieve(&outlet));
    }
    json_close_rows(outlet.out);
    assert_int_equal(sink.written.count > 0, drains);
    drain(&sink);
    VEC_FREE(&sink.pending);
    return sink.written;
}

static void commas_survive_drains(void **state)
{
    (void)state;
    Buffer whole = write_rows(false);
    Buffer drained = write_rows(true);
    assert_int_equal(drained.count, whole.count);
    assert_memory_equal(drained.items, whole.items, whole.count);
    VEC_FREE(&whole);
    VEC_FREE(&drained);
}

static void wide_characters_take_two_columns(void **state)
{
    (void)state;
    Buffer text = {0};
    buffer_format(&text, "abcd\nabcde\n計算\n計算機");
    clip_lines(&text, 4);
    buffer_string(&text, "");
    assert_string_equal((char *)text.items, "abcd\nabc…\n計算\n計…");
    VEC_FREE(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commas_survive_drains),
        cmocka_unit_test(wide_characters_take_two_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
