#include "export/trace.h"

#include "export/chrome.h"
#include "os/new_file.h"
#include "report/trace_choice.h"
#include "trace/tables/tables.h"

typedef struct {
    Trace trace;
    TraceFilter filter;
    NewFile file;
    Buffer text;
} Streaming;

static Error *drain_to_file(void *context)
{
    Streaming *run = context;
    size_t size = run->text.count;
    run->text.count = 0;
    return new_file_write(&run->file, run->text.items, size);
}

static Error *fill_file(Streaming *run, const char *path)
{
    TRY(new_file_open(path, FILE_EXPORT, file_default_mode(), &run->file));
    TRY(export_chrome(&run->trace, &run->filter, &(Outlet){&run->text, drain_to_file, run}));
    TRY(drain_to_file(run));
    return new_file_commit(&run->file);
}

static Error *stream(const ExportOptions *options, Streaming *run, const Outlet *outlet)
{
    TRY(trace_open(options->samples.path, &run->trace));
    TRY(choose_trace_events(&options->samples.filter, &run->trace, &run->filter));
    if (!options->output)
        return export_chrome(&run->trace, &run->filter, outlet);
    Error *error = fill_file(run, options->output);
    new_file_close(&run->file);
    return error;
}

Error *export_trace(const ExportOptions *options, const Progress *progress, const Outlet *outlet)
{
    Streaming run = {0};
    StringVec notes = {0};
    Error *error = stream(options, &run, outlet);
    if (!error)
        note_trace_gaps(&run.trace, &notes);
    note_warnings(progress, &notes);
    string_vec_free(&notes);
    VEC_FREE(&run.text);
    filter_deinit(&run.filter);
    trace_close(&run.trace);
    return error;
}
