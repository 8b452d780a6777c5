#include "export/export.h"

#include "export/chrome.h"
#include "os/new_file.h"
#include "program/input.h"
#include "report/trace_choice.h"
#include "trace/tables/tables.h"

#include <unistd.h>

typedef struct {
    Profile named;  // read only for the path of its binary
    Profile profile;
    Input input;
    SampleInput samples;
    Trace trace;
    TraceFilter filter;
    NewFile file;
    Buffer text;  // that is yet to be written to it
} Exporting;

static Error *find_binary(const ExportOptions *options, Exporting *run, const char **binary)
{
    *binary = options->binary;
    if (*binary)
        return NULL;
    TRY(load_profiles(&options->sources, NULL, &run->named, &(ProfileMatch){0}));
    *binary = run->named.binary_path;
    if (access(*binary, R_OK) != 0)
        return error_new(
            "%s: is the profile of %s, which cannot be read; name that program with --binary",
            options->sources.paths->items[0], *binary);
    return NULL;
}

static Error *export_profile(const ExportOptions *options, Exporting *run, Buffer *out,
                             ProfileMatch *match)
{
    const char *binary = NULL;
    TRY(find_binary(options, run, &binary));
    TRY(input_open(binary, options->sources.threads, &run->input));
    TRY(load_profiles(&options->sources, &run->input.program, &run->profile, match));
    if (run->profile.functions.count == 0)
        return error_new("%s: the profile is empty; run the instrumented file first",
                         options->sources.paths->items[0]);
    return options->format->write_profile(&run->profile, &run->input.program, out);
}

static Error *export_samples(const ExportOptions *options, const Progress *progress,
                             SampleInput *input, Buffer *out)
{
    TRY(sample_input_open(&options->samples, progress, input));
    return error_prefix(options->format->write_samples(&input->selection, &input->places, out),
                        "%s", input->path);
}

// A piece at a time, since its JSON can come to gigabytes.
static Error *export_trace(const ExportOptions *options, const Progress *progress, Exporting *run,
                           const Outlet *outlet)
{
    TRY(trace_open(options->samples.path, &run->trace));
    TRY(choose_trace_events(&options->samples.filter, &run->trace, &run->filter));
    TRY(export_chrome(&run->trace, &run->filter, outlet));
    StringVec notes = {0};
    note_trace_gaps(&run->trace, &notes);
    note_warnings(progress, &notes);
    string_vec_free(&notes);
    return NULL;
}

// Text and pipes have no mark. They are .fdata if the options suit that, and else folded stacks.
static FileKind kind_of(const ExportOptions *options)
{
    FileKind kind = options->samples.path ? file_kind(options->samples.path) : FILE_RECORDING;
    if (kind == FILE_RECORDING || kind == FILE_TRACE)
        return kind;
    bool has_counts = is_profile_kind(kind) || options->binary || !options->format->write_samples;
    return has_counts ? FILE_MERGED_PROFILE : FILE_RECORDING;
}

static Error *check_kind(const ExportOptions *options, FileKind kind)
{
    const ExportFormat *format = options->format;
    const char *path = options->samples.path ? options->samples.path : "the last recording";
    if (kind == FILE_TRACE && !format->takes_traces)
        return error_new("%s: is a trace, which goes only to chrome", path);
    if (kind == FILE_RECORDING && !format->write_samples)
        return error_new("%s: holds samples, and %s needs the counts of a profile; samples go to "
                         "callgrind, chrome, folded or pprof",
                         path, format->name);
    if (is_profile_kind(kind) && !format->write_profile)
        return error_new("%s: holds counts, and %s needs the stacks of a recording; counts go to "
                         "callgrind, fdata or lcov",
                         path, format->name);
    if (!is_profile_kind(kind) && (options->binary || options->sources.match_stale))
        return error_new("%s: is not a profile, which --binary and --match-stale are for", path);
    if (is_profile_kind(kind) ? options->chooses_samples
                              : kind == FILE_TRACE && options->samples.filter.event)
        return error_new("%s: is not a recording, so it has no samples to choose among", path);
    return NULL;
}

static Error *drain_to_file(void *context)
{
    Exporting *run = context;
    size_t size = run->text.count;
    run->text.count = 0;
    return new_file_write(&run->file, run->text.items, size);
}

static Error *export(const ExportOptions *options, const Progress *progress, Exporting *run,
                     Outlet outlet, ProfileMatch *match)
{
    FileKind kind = kind_of(options);
    TRY(check_kind(options, kind));
    if (options->output) {
        TRY(new_file_open(options->output, FILE_EXPORT, file_default_mode(), &run->file));
        outlet = (Outlet){&run->text, drain_to_file, run};
    }
    TRY(kind == FILE_TRACE      ? export_trace(options, progress, run, &outlet)
        : is_profile_kind(kind) ? export_profile(options, run, outlet.out, match)
                                : export_samples(options, progress, &run->samples, outlet.out));
    if (!options->output)
        return NULL;
    TRY(drain_to_file(run));
    return new_file_commit(&run->file);
}

Error *export_file(const ExportOptions *options, const Progress *progress, const Outlet *outlet,
                   ProfileMatch *match)
{
    Exporting run = {.file.fd = -1};
    Error *error = export(options, progress, &run, *outlet, match);
    new_file_close(&run.file);
    VEC_FREE(&run.text);
    filter_deinit(&run.filter);
    trace_close(&run.trace);
    sample_input_close(&run.samples);
    input_close(&run.input);
    profile_deinit(&run.profile);
    profile_deinit(&run.named);
    return error;
}
