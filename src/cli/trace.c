#include "cli/options/trace.h"
#include "cli/view.h"
#include "trace/tables/tables.h"

#include <sys/stat.h>

static void tell_outcome(const Trace *trace, const Progress *progress)
{
    StringVec notes = {0};
    if (trace->signal || trace->victim_signal)
        VEC_PUSH(&notes, describe_death(trace));
    note_trace_gaps(trace, &notes);
    VEC_EACH (note, &notes)
        progress_note(progress, "%s", *note);
    string_vec_free(&notes);
    struct stat status = {0};
    fstat(trace->fd, &status);
    Buffer line = {0};
    write_count(&line, trace->events);
    buffer_format(&line, " event%s of %zu thread%s in ", trace->events == 1 ? "" : "s",
                  trace->threads.count, trace->threads.count == 1 ? "" : "s");
    write_size(&line, (uint64_t)status.st_size);
    buffer_format(&line, "; read it with 'hone events");
    if (strcmp(trace->path, DEFAULT_TRACE) != 0) {
        VEC_PUSH(&line, ' ');
        write_quoted(&line, trace->path);
    }
    buffer_string(&line, "'");
    progress_note(progress, "%s: %s", trace->path, (char *)line.items);
    VEC_FREE(&line);
}

static void clear_terminal(void *console)
{
    error_destroy(console_flush(console));
}

static Error *record(Call *call, const TraceOptions *options)
{
    TRY(check_call_output(call, options->output, FILE_TRACE));
    TRY(trace_command_run(options, &call->console.progress, &call->status));
    // The command may have moved the file, which is no failure.
    Trace trace;
    Error *error = trace_open(options->output, &trace);
    if (error)
        progress_note(&call->console.progress, "%s", error->message);
    else
        tell_outcome(&trace, &call->console.progress);
    error_destroy(error);
    trace_close(&trace);
    return view_if_asked(call, options->output);
}

static Error *obey(Call *call, const TraceOptions *options)
{
    int wishes =
        call_has(call, &option_pause) + call_has(call, &option_resume) + (call->argv != NULL);
    if (wishes == 0)
        return usage_error(call, "trace needs a command to run, after '--'");
    if (wishes > 1)
        return usage_error(call, "give one of --pause, --resume and a command; --paused starts a "
                                 "command paused");
    return call->argv ? record(call, options)
                      : trace_set_paused(options->output, call_has(call, &option_pause));
}

static Error *run(Call *call)
{
    TraceRequest request;
    Error *error = read_trace_request(call, &request);
    request.options.starting = clear_terminal;
    request.options.context = &call->console;
    if (!error)
        error = obey(call, &request.options);
    trace_request_deinit(&request);
    return error;
}

const CommandSpec trace_command = {
    .name = "trace",
    .summary = "record a command's calls, locks and I/O in order",
    .operands = "",
    .takes_command = true,
    .command_is_optional = true,
    .description =
        "Runs COMMAND and records what its threads and processes do: library events, the marks of "
        "<hone/trace.h>, and with --functions the calls of its own functions, which need no "
        "symbols and no recompiling. The exit status is COMMAND's. 'hone events' reads the trace.",
    .example = "hone trace -- ./server --selftest\n"
               "hone trace --functions 'Perl_*' --min-duration 10us -- perl report.pl",
    .options = trace_options,
    .run = run,
};
