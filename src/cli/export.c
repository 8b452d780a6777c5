#include "export/export.h"

#include "cli/options/profile.h"
#include "cli/options/sample.h"
#include "cli/suggest.h"

#include <unistd.h>

static const Option option_format = {
    .name = "format",
    .kind = VALUE_TEXT,
    .value = "NAME",
    .help = "callgrind, chrome, fdata, folded, lcov or pprof",
};
static const Option option_output =
    OUTPUT_OPTION("OUT", "write here (default: -, standard output)");

static Error *read_format(Call *call, const ExportFormat **format)
{
    const char *name = call_text(call, &option_format, NULL);
    *format = export_formats;
    if (!name)
        return usage_error(call, "name a format with --format");
    Guess guess = {.typed = name};
    for (; (*format)->name; ++*format) {
        if (strcmp((*format)->name, name) == 0)
            return NULL;
        guess_consider(&guess, (*format)->name);
    }
    char *hint = guess_text(&guess, "");
    Error *error = usage_error(call, "unknown format '%s'%s", name, hint);
    free(hint);
    return error;
}

static bool chooses_samples(const Call *call)
{
    static const Option *const options[] = {SAMPLE_OPTIONS};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (call_has(call, options[i]))
            return true;
    return false;
}

static Error *run(Call *call)
{
    ExportOptions options = {
        .binary = call_text(call, &option_profiled_binary, NULL),
        .output = call_text(call, &option_output, NULL),
        .chooses_samples = chooses_samples(call),
    };
    if (options.output && strcmp(options.output, "-") == 0)
        options.output = NULL;
    TRY(read_format(call, &options.format));
    if (options.format->is_binary && !options.output && isatty(STDOUT_FILENO))
        return usage_error(call, "%s is not text; name a file with -o", options.format->name);
    if (options.output)
        TRY(check_call_output(call, options.output, FILE_EXPORT));
    StringVec paths = {0};
    options.sources = read_profile_sources(call, &paths);
    ProfileMatch match = {0};
    Error *error = read_sample_source(call, &options.samples);
    if (!error)
        error = export_file(&options, &call->console.progress, &call->console.outlet, &match);
    if (!error)
        note_match(call, &match);
    string_vec_free(&paths);
    string_vec_free(&options.samples.binary_folders);
    return error;
}

const CommandSpec export_command = {
    .name = "export",
    .summary = "write a profile, recording or trace in another tool's format",
    .operands = "[FILE] --format NAME",
    .most_operands = 1,
    .description =
        "Writes FILE, by default the last recording, in another tool's format. A recording goes to "
        "folded (for flame graphs), pprof, callgrind (for KCachegrind) or chrome (for Perfetto), "
        "and a trace to chrome. A profile goes to callgrind, fdata (for BOLT) or lcov (for "
        "genhtml); this reads the original program too, from where it was when it was instrumented "
        "unless --binary names it.",
    .example = "hone export hone.data --format folded | flamegraph.pl >flame.svg\n"
               "hone export prog.nprof --format callgrind -o callgrind.out.prog\n"
               "hone export prog.nprof --format lcov -o prog.info && genhtml prog.info",
    .options = (const Option *const[]){&option_format, &option_output, &option_profiled_binary,
                                       &option_match_stale, SAMPLE_OPTIONS, NULL},
    .run = run,
};
