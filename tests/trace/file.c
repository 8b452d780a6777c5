// What the trace writer is given, the reader gives back: whole, and as far as any cut.
#include "property.h"
#include "trace/file/reader.h"
#include "trace/file/writer.h"
#include "trace/summary/histogram.h"

#include <sys/mman.h>
#include <unistd.h>

typedef VEC(TraceEvent) Events;

typedef struct {
    const Events *written;
    size_t matched;
} Comparing;

static uint64_t random_value(Random *random, Holds holds)
{
    if (holds == HOLDS_NONE)
        return 0;
    if (!may_be_place(holds))
        return (uint64_t)random_signed(random);
    return random_below(random, 2) ? value_of_place(0) : random_number(random) >> 1;
}

static TraceEvent random_event(Random *random, const TraceEvent *open, uint64_t time)
{
    TraceEvent event = {.name = (uint32_t)random_below(random, TRACE_ACT_COUNT), .site = NONE};
    event.kind = (uint8_t)random_below(random, 3);
    if (event.kind == EVENT_END && open) {
        event = *open;
        event.kind = EVENT_END;
    } else {
        event.kind = event.kind == EVENT_INSTANT ? EVENT_INSTANT : EVENT_BEGIN;
        event.object = random_value(random, act_shapes[event.name].object);
        event.detail = random_value(random, act_shapes[event.name].detail);
        event.site = event.name != ACT_FUNCTION && random_below(random, 2) ? 0 : NONE;
    }
    event.time = time;
    event.result = event.kind == EVENT_BEGIN
                       ? 0
                       : (int64_t)random_value(random, act_shapes[event.name].result);
    event.text = event.name != ACT_FUNCTION && random_below(random, 8) == 0 ? "some/path" : "";
    return event;
}

// There is a name for each act. Returns the file's descriptor.
static int write_random_trace(uint64_t seed, size_t count, Events *events)
{
    static const StreamCode codes[] = {CODE_CALL, CODE_RETURN, CODE_INSTANT};
    Random random = {seed};
    NewFile file = {.fd = memfd_create("trace", 0)};
    TraceWriter writer;
    ThreadWriter thread = {0};
    Events open = {0};
    writer_init(&writer, &file, (char *[]){"program", NULL}, 0);
    VEC_PUSH(&writer.trace.modules, {xstrdup("module"), xstrdup("")});
    VEC_PUSH(&writer.trace.places, {0, 0x1000});
    for (TraceAct act = 0; act < TRACE_ACT_COUNT; act++)
        VEC_PUSH(&writer.trace.names, {xstrdup("name"), GROUP_IO, act, .place = NONE});
    VEC_PUSH(&writer.trace.threads, {.name = xstrdup("thread")});
    writer_put_thread(&writer, 0);
    for (uint64_t time = 0; events->count < count; time += random_number(&random) >> 24) {
        TraceEvent event = random_event(&random, open.count ? &VEC_LAST(&open) : NULL, time);
        open.count -= event.kind == EVENT_END;
        if (event.kind == EVENT_BEGIN)
            VEC_PUSH(&open, event);
        EventValues values = {event.object, event.detail, event.result, event.site, event.text};
        writer_put_event(&writer, &thread, codes[event.kind], time, event.name,
                         event.name == ACT_FUNCTION ? NULL : &values);
        VEC_PUSH(events, event);
        if (random_below(&random, 40) == 0)
            writer_end_block(&writer, &thread);
    }
    writer_end_block(&writer, &thread);
    writer_finish(&writer);
    assert_null(writer.error);
    thread_writer_deinit(&thread);
    writer_deinit(&writer);
    VEC_FREE(&open);
    return file.fd;
}

static bool compare_event(void *context, const TraceEvent *event)
{
    Comparing *comparing = context;
    if (event->ending == ENDED_UNSEEN)
        return true;
    assert_true(comparing->matched < comparing->written->count);
    const TraceEvent *written = &comparing->written->items[comparing->matched++];
    assert_int_equal(event->time, written->time);
    assert_int_equal(event->kind, written->kind);
    assert_int_equal(event->name, written->name);
    assert_int_equal(event->site, written->site);
    assert_int_equal(event->object, written->object);
    assert_int_equal(event->detail, written->detail);
    assert_int_equal(event->result, written->result);
    assert_string_equal(event->text, written->text);
    return true;
}

// Returns how many events there were.
static size_t read_back(int fd, const Events *written, bool is_cut)
{
    Trace trace;
    Comparing comparing = {written, 0};
    assert_null(trace_open_descriptor("trace", dup(fd), &trace));
    assert_null(trace_read(&trace, NONE, compare_event, &comparing));
    assert_int_equal(trace.is_cut, is_cut);
    trace_close(&trace);
    return comparing.matched;
}

static void events_come_back(void **state)
{
    (void)state;
    Events events = {0};
    int fd = write_random_trace(1, 50000, &events);
    assert_int_equal(read_back(fd, &events, false), events.count);
    VEC_FREE(&events);
    close(fd);
}

static void each_byte_cut_loses_at_most_one_event(void **state)
{
    (void)state;
    Events events = {0};
    int fd = write_random_trace(2, 150, &events);
    size_t last = events.count;
    for (off_t size = lseek(fd, 0, SEEK_END) - 1; size >= FILE_HEADER_BYTES; size--) {
        assert_int_equal(ftruncate(fd, size), 0);
        size_t count = read_back(fd, &events, true);
        assert_in_range(last - count, 0, 1);
        last = count;
    }
    assert_int_equal(last, 0);
    VEC_FREE(&events);
    close(fd);
}

static void percentiles_are_close(void **state)
{
    (void)state;
    Random random = {3};
    Histogram histogram = {0};
    U64Vec values = {0};
    while (values.count < 1000) {
        VEC_PUSH(&values, random_number(&random) / 2);
        histogram_add(&histogram, VEC_LAST(&values));
    }
    VEC_SORT(&values, compare_by_key);
    for (size_t rank = 1; rank <= values.count; rank++) {
        uint64_t exact = values.items[rank - 1];
        assert_in_range(histogram_percentile(&histogram, ((double)rank - 0.5) / 1000),
                        exact - exact / 64, exact + exact / 64);
    }
    histogram_deinit(&histogram);
    VEC_FREE(&values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_come_back),
        cmocka_unit_test(each_byte_cut_loses_at_most_one_event),
        cmocka_unit_test(percentiles_are_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
