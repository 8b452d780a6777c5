#include "trace/summary/io.h"

#include "base/map.h"
#include "trace/summary/descriptors.h"

typedef struct {
    const Trace *trace;
    const TraceFilter *filter;
    IoSummary *summary;
    Descriptors *descriptors;  // NULL unless it is divided by file
    Map rows;                  // 1 more than each one's index
} Summing;

static bool add_event(void *context, const TraceEvent *event)
{
    Summing *summing = context;
    IoSummary *summary = summing->summary;
    const TraceName *name = &summing->trace->names.items[event->name];
    uint32_t file = summing->descriptors ? descriptors_add(summing->descriptors, event) : NONE;
    if (name->group != GROUP_IO || event->kind == EVENT_BEGIN ||
        !wants_span(summing->filter, event))
        return true;
    uint32_t index =
        VEC_INTERN(&summary->rows, &summing->rows, (uint64_t)file << 32 | event->name,
                   {event->name, .file = file == NONE ? NULL : summary->files.items[file]});
    IoCosts *row = &summary->rows.items[index];
    bool has_returned = event->ending == ENDED_BY_RETURN;
    row->count++;
    row->failed += is_failure(event->result);
    row->total_ns += span_within(summing->filter, event);
    note_longest(&row->longest, summing->filter, event);
    if (has_returned && event->kind == EVENT_END && !event->began_unseen)
        histogram_add(&row->durations, event->duration);
    if (has_returned && event->result >= 0 && (name->act == ACT_READ || name->act == ACT_WRITE)) {
        row->bytes += (uint64_t)event->result;
        histogram_add(&row->sizes, (uint64_t)event->result);
    }
    return true;
}

Error *summarize_io(const Trace *trace, const TraceFilter *filter, bool by_file, IoSummary *summary)
{
    *summary = (IoSummary){0};
    Descriptors *descriptors = NULL;
    if (by_file)
        TRY(descriptors_create(trace, &summary->files, &descriptors));
    Summing summing = {trace, filter, summary, .descriptors = descriptors};
    Error *error = trace_read(trace, NONE, add_event, &summing);
    map_deinit(&summing.rows);
    descriptors_destroy(descriptors);
    return error;
}

void io_summary_deinit(IoSummary *summary)
{
    VEC_EACH (row, &summary->rows) {
        histogram_deinit(&row->sizes);
        histogram_deinit(&row->durations);
    }
    VEC_FREE(&summary->rows);
    string_vec_free(&summary->files);
}
