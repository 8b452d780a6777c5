#include "trace/io.h"

#include "base/map.h"
#include "trace/text_key.h"

#include <inttypes.h>

typedef struct {
    const Trace *trace;
    const TraceFilter *filter;
    IoSummary *summary;
    bool by_file;
    // Each of these holds 1 more than an index, or 0.
    Map rows, files_by_text, files_by_descriptor;
} Summing;

static uint32_t file_named(Summing *summing, const char *text)
{
    StringVec *files = &summing->summary->files;
    if (files->count >= MAX_IO_FILES && !map_find(&summing->files_by_text, key_of_text(text)))
        text = "other files";
    uint64_t *file = map_at(&summing->files_by_text, key_of_text(text));
    if (!*file) {
        VEC_PUSH(files, xstrdup(text));
        *file = files->count;
    }
    return (uint32_t)*file - 1;
}

static uint64_t *descriptor(Summing *summing, const TraceEvent *event, uint64_t fd)
{
    uint64_t pid = summing->trace->threads.items[event->thread].pid;
    return map_at(&summing->files_by_descriptor, pid << 32 | (uint32_t)fd);
}

static uint32_t file_of_descriptor(Summing *summing, const TraceEvent *event)
{
    static const char *const standard[] = {"standard input", "standard output", "standard error"};
    uint64_t *known = descriptor(summing, event, event->object);
    if (!*known) {
        char *text = event->object < COUNT_OF(standard) ? xstrdup(standard[event->object])
                     : (int64_t)event->object < 0       ? xstrdup("")
                                                        : xformat("fd %" PRIu64, event->object);
        *known = file_named(summing, text) + 1;
        free(text);
    }
    return (uint32_t)*known - 1;
}

// Also follows the descriptors that the call opens and closes.
static uint32_t file_of(Summing *summing, const TraceEvent *event, const TraceName *name)
{
    TraceAct act = name->act;
    uint32_t file = act == ACT_OPEN   ? file_named(summing, *event->text ? event->text : name->text)
                    : act == ACT_PIPE ? file_named(summing, name->text)
                    : act == ACT_POLL || event->began_unseen ? file_named(summing, "")
                                                             : file_of_descriptor(summing, event);
    if (event->ending != ENDED_BY_RETURN || event->result < 0)
        return file;
    if (act == ACT_OPEN || act == ACT_ACCEPT || act == ACT_DUPLICATE)
        *descriptor(summing, event, (uint64_t)event->result) = file + 1;
    if (act == ACT_PIPE || act == ACT_CLOSE)
        *descriptor(summing, event, event->object) = act == ACT_PIPE ? file + 1 : 0;
    if (act == ACT_PIPE)
        *descriptor(summing, event, event->detail) = file + 1;
    return file;
}

static bool add_event(void *context, const TraceEvent *event)
{
    Summing *summing = context;
    IoSummary *summary = summing->summary;
    const TraceName *name = &summing->trace->names.items[event->name];
    if (name->group != GROUP_IO || event->kind == EVENT_BEGIN)
        return true;
    uint32_t file = summing->by_file ? file_of(summing, event, name) : NONE;
    if (!wants_span(summing->filter, event))
        return true;
    uint64_t *index = map_at(&summing->rows, (uint64_t)file << 32 | event->name);
    if (!*index) {
        VEC_PUSH(&summary->rows,
                 {event->name, .file = file == NONE ? NULL : summary->files.items[file]});
        *index = summary->rows.count;
    }
    IoCosts *row = &summary->rows.items[*index - 1];
    bool has_returned = event->ending == ENDED_BY_RETURN;
    row->count++;
    row->failed += is_failure(event->result);
    row->total_ns += span_within(summing->filter, event);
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
    Summing summing = {trace, filter, summary, .by_file = by_file};
    Error *error = trace_read(trace, NONE, add_event, &summing);
    map_deinit(&summing.rows);
    map_deinit(&summing.files_by_text);
    map_deinit(&summing.files_by_descriptor);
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
