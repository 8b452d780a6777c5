// The input is a trace file. Whatever it holds, its events come in order and well nested.
#include "export/chrome.h"
#include "target.h"
#include "trace/tables/listing.h"

#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    uint64_t time;
    uint32_t *depths;  // by thread
} Order;

static bool check_event(void *context, const TraceEvent *event)
{
    Order *order = context;
    uint32_t *depth = &order->depths[event->thread];
    assert(event->time >= order->time && event->duration <= event->time);
    order->time = event->time;
    if (event->is_interval)
        return true;
    *depth -= event->kind == EVENT_END;
    assert(event->depth == *depth);
    *depth += event->kind == EVENT_BEGIN;
    return true;
}

static void check_order(const Trace *trace)
{
    Order order = {0, xcalloc(trace->threads.count + 1, sizeof(uint32_t))};
    Error *error = trace_read(trace, NONE, check_event, &order);
    for (size_t i = 0; !error && i < trace->threads.count; i++)
        assert(order.depths[i] == 0);
    error_destroy(error);
    free(order.depths);
}

static Error *discard(void *out)
{
    ((Buffer *)out)->count = 0;
    return NULL;
}

static void report(const Trace *trace, const TraceFilter *filter)
{
    static TraceTabulator *const tabulators[] = {
        tabulate_calls, tabulate_call_tree, tabulate_locks,   tabulate_lock_sites,
        tabulate_io,    tabulate_io_files,  tabulate_threads, tabulate_memory};
    TracePlaces places;
    StringVec notes = {0};
    Buffer out = {0};
    Outlet outlet = {&out, discard, &out};
    trace_places_init(&places, trace);
    TraceView view = {trace, filter, &places, 100, &notes};
    for (size_t i = 0; i < COUNT_OF(tabulators); i++) {
        Table table = {0};
        error_destroy(tabulators[i](&view, &table));
        table_deinit(&table);
    }
    error_destroy(list_events(&view, false, &outlet));
    error_destroy(list_events(&view, true, &outlet));
    error_destroy(export_chrome(trace, filter, &outlet));
    note_trace_gaps(trace, &notes);
    VEC_FREE(&out);
    string_vec_free(&notes);
    trace_places_deinit(&places);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("trace", 0);
    if (write(fd, data, size) != (ssize_t)size)
        abort();
    Trace trace;
    Error *error = trace_open_descriptor("input", fd, &trace);
    if (!error) {
        // The input is not to choose files of this machine to open.
        VEC_EACH (module, &trace.modules)
            module->path[0] = '\0';
        check_order(&trace);
        TraceFilter middle = {.from = trace.duration / 4, .to = trace.duration / 2};
        report(&trace, size % 2 ? &middle : &WHOLE_TRACE);
    }
    error_destroy(error);
    trace_close(&trace);
    return 0;
}
