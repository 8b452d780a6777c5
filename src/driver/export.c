#include "driver/export.h"

#include "driver/job.h"
#include "sample/recording_open.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Profile named;  // read only for the path of its binary
    Profile profile;
    Input input;
    SampleInput samples;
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
    if (options->output)
        TRY(check_profile_output(&options->sources, binary, options->output));
    TRY(input_open(binary, options->sources.threads, &run->input));
    TRY(load_profiles(&options->sources, &run->input.program, &run->profile, match));
    if (run->profile.functions.count == 0)
        return error_new("%s: the profile is empty; run the instrumented file first",
                         options->sources.paths->items[0]);
    return options->format->write_profile(&run->profile, &run->input.program, out);
}

static Error *check_sample_output(const SampleInput *input, const char *output)
{
    StringVec paths = {0};
    VEC_PUSH(&paths, xstrdup(input->path));
    VEC_EACH (module, &input->recording.modules)
        VEC_PUSH(&paths, xstrdup(module->path));
    Error *error = check_profile_output(&(ProfileSources){.paths = &paths}, NULL, output);
    string_vec_free(&paths);
    return error;
}

static Error *export_samples(const ExportOptions *options, const Progress *progress,
                             SampleInput *input, Buffer *out)
{
    TRY(sample_input_open(&options->samples, progress, input));
    if (options->output)
        TRY(check_sample_output(input, options->output));
    return error_prefix(options->format->write_samples(&input->selection, &input->places, out),
                        "%s", input->path);
}

typedef enum {
    INPUT_PROFILE,
    INPUT_SAMPLES,
} InputKind;

// Text and pipes have no mark. They are .fdata if the options suit that, and else folded stacks.
static InputKind kind_of(const ExportOptions *options)
{
    const char *path = options->samples.path;
    if (!path)
        return INPUT_SAMPLES;
    if (profile_kind(path) != PROFILE_KIND_OTHER)
        return INPUT_PROFILE;
    struct stat status;
    MappedFile file = {0};
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        error_destroy(file_map(path, &file));
    bool has_samples = is_recording(cursor_over(file.data, file.size, 0));
    file_unmap(&file);
    if (has_samples)
        return INPUT_SAMPLES;
    return options->binary || !options->format->write_samples ? INPUT_PROFILE : INPUT_SAMPLES;
}

static Error *write_format(const ExportOptions *options, const Progress *progress, Exporting *run,
                           Buffer *out, ProfileMatch *match)
{
    const ExportFormat *format = options->format;
    const char *path = options->samples.path ? options->samples.path : "the last recording";
    if (kind_of(options) == INPUT_SAMPLES) {
        if (!format->write_samples)
            return error_new("%s: holds samples, and %s needs the counts of a profile; samples "
                             "go to callgrind, chrome, folded or pprof",
                             path, format->name);
        if (options->binary || options->sources.match_stale)
            return error_new("%s: holds samples, and --binary and --match-stale are for profiles",
                             path);
        return export_samples(options, progress, &run->samples, out);
    }
    if (!format->write_profile)
        return error_new("%s: holds counts, and %s needs the stacks of a recording; counts go to "
                         "callgrind, fdata or lcov",
                         path, format->name);
    if (options->chooses_samples)
        return error_new("%s: holds counts, so it has no samples to choose among", path);
    return export_profile(options, run, out, match);
}

Error *export_file(const ExportOptions *options, const Progress *progress, Buffer *out,
                   ProfileMatch *match)
{
    Exporting run = {0};
    Buffer text = {0};
    Error *error = write_format(options, progress, &run, options->output ? &text : out, match);
    if (!error && options->output)
        error = file_write(options->output, text.items, text.count, file_default_mode());
    VEC_FREE(&text);
    sample_input_close(&run.samples);
    input_close(&run.input);
    profile_deinit(&run.profile);
    profile_deinit(&run.named);
    return error;
}
