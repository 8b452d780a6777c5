#include "cli/options/rewrite.h"
#include "cli/results.h"
#include "os/file.h"
#include "rewrite/filter.h"

static const Option option_output =
    OUTPUT_OPTION("OUT", "write here (default: IN.instr, in this folder)");
static const Option option_profile = {
    .name = "profile",
    .letter = 'f',
    .kind = VALUE_FILE,
    .value = "FILE",
    .help = "count into FILE (default: IN.nprof, beside OUT)",
};
static const Option option_exact = {
    .name = "exact",
    .help = "count exactly, under threads and non-local exits too; slower",
};

static void write_next_step(Buffer *out, const InstrumentOptions *options, uint64_t counters)
{
    buffer_format(out, "Wrote ");
    write_quoted(out, options->rewrite.output);
    buffer_format(out, ", with ");
    write_count(out, counters);
    buffer_format(out, " counters. Run it on typical work, then:\n  hone optimize ");
    write_quoted(out, options->rewrite.input);
    buffer_format(out, " -f ");
    write_quoted(out, options->profile);
    VEC_PUSH(out, '\n');
}

static Error *instrument_and_report(Call *call, const InstrumentOptions *options)
{
    progress_step(&call->console.progress, "instrumenting %s", options->rewrite.input);
    TRY(check_call_output(call, options->rewrite.output, FILE_PROGRAM));
    TRY(check_call_output(call, options->profile, FILE_LIVE_PROFILE));
    TRY(check_filter(&options->rewrite, &call->console.progress));
    RewriteSummary summary = {0};
    Error *error = instrument_file(options, &summary);
    if (!error) {
        note_earlier_counts(call, options->profile, &summary);
        print_summary(call, &summary);
    }
    if (!error && wants_prose(call))
        write_next_step(&call->console.out, options, summary.counters);
    rewrite_summary_deinit(&summary);
    return error;
}

static Error *run(Call *call)
{
    const char *input = call->operands.items[0];
    char *usual_output = xformat("%s.instr", path_name(input));
    const char *output = call_text(call, &option_output, usual_output);
    char *usual_profile = default_profile(input, output);
    InstrumentOptions options = {
        .rewrite = {.input = input, .output = output},
        .profile = call_text(call, &option_profile, usual_profile),
        .exact = call_has(call, &option_exact),
    };
    Error *error = read_rewrite_options(call, &options.rewrite);
    if (!error)
        error = instrument_and_report(call, &options);
    rewrite_options_deinit(&options.rewrite);
    free(usual_profile);
    free(usual_output);
    return error;
}

const CommandSpec instrument_command = {
    .name = "instrument",
    .summary = "write a copy of a file that counts what it runs",
    .operands = "IN",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Writes a copy of the executable or library IN that counts what it runs, and a "
                   "profile for the counts. They add up over runs, threads and processes. Counts "
                   "that the profile already has are kept.",
    .example =
        "hone instrument /usr/bin/perl\n./perl.instr typical.pl\nhone optimize /usr/bin/perl",
    .options = (const Option *const[]){&option_output, &option_profile, &option_exact,
                                       REWRITE_OPTIONS, &option_json, NULL},
    .run = run,
};
