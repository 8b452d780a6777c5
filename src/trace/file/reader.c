// Merges the threads' streams through a heap.
#include "base/heap.h"
#include "trace/file/stream.h"

typedef struct {
    Stream stream;
    TraceEvent event;
} Source;

typedef struct {
    uint64_t time;
    uint32_t thread;
    Source *source;  // NULL until its time comes
} Head;

typedef VEC(Head) Heap;

static bool comes_before(Head a, Head b)
{
    return a.time != b.time ? a.time < b.time : a.thread < b.thread;
}

static Error *release(Source *source)
{
    if (!source)
        return NULL;
    Error *error = source->stream.error;
    source->stream.error = NULL;
    stream_deinit(&source->stream);
    free(source);
    return error;
}

static Error *merge(const Trace *trace, Heap *heap, TraceVisitor *visit, void *context)
{
    while (heap->count) {
        Head *head = heap->items;
        if (!head->source) {
            head->source = xcalloc(1, sizeof(Source));
            head->source->stream = (Stream){trace, .thread = head->thread};
        } else if (!visit(context, &head->source->event)) {
            return NULL;
        }
        if (stream_next(&head->source->stream, &head->source->event)) {
            head->time = head->source->event.time;
        } else {
            Source *finished = head->source;
            *head = VEC_POP(heap);
            TRY(release(finished));
        }
        if (heap->count > 1)
            HEAP_REPLACE_FIRST(heap, *head, comes_before);
    }
    return NULL;
}

Error *trace_read(const Trace *trace, uint32_t thread, TraceVisitor *visit, void *context)
{
    Heap heap = {0};
    size_t end = thread == NONE ? trace->threads.count : thread + 1;
    for (uint32_t i = thread == NONE ? 0 : thread; i < end; i++)
        if (trace->threads.items[i].blocks.count)
            HEAP_PUSH(&heap, ((Head){trace->threads.items[i].blocks.items[0].time, i, NULL}),
                      comes_before);
    Error *error = merge(trace, &heap, visit, context);
    VEC_EACH (head, &heap)
        error_destroy(release(head->source));
    VEC_FREE(&heap);
    return error;
}
