#include "cli/options/profile.h"
#include "cli/options/rewrite.h"
#include "cli/results.h"
#include "rewrite/filter.h"

static const Option option_output =
    OUTPUT_OPTION("OUT", "write here (default: IN.fdpr, in this folder)");

static Error *optimize_and_report(Call *call, const OptimizeOptions *options)
{
    progress_step(&call->console.progress, "optimizing %s", options->rewrite.input);
    TRY(check_call_output(call, options->rewrite.output, FILE_PROGRAM));
    TRY(check_filter(&options->rewrite, &call->console.progress));
    RewriteSummary summary = {0};
    Error *error = optimize_file(options, &summary);
    buffer_bytes(&call->console.out, summary.dump.items, summary.dump.count);
    if (!error)
        print_summary(call, &summary);
    if (!error)
        print_written(call, options->rewrite.output);
    char *debug = xformat("%s" DEBUG_FILE_SUFFIX, options->rewrite.output);
    if (!error && summary.has_debug_file)
        print_written(call, debug);
    free(debug);
    rewrite_summary_deinit(&summary);
    return error;
}

static Error *run(Call *call)
{
    const char *input = call->operands.items[0];
    char *usual_output = xformat("%s.fdpr", path_name(input));
    OptimizeOptions options = {
        .rewrite = {.input = input, .output = call_text(call, &option_output, usual_output)},
    };
    Error *error = read_optimize_options(call, &options);
    if (!error && options.dumps && call_has(call, &option_json))
        error = usage_error(call, "--dump prints text; leave out --json");
    if (!error)
        error = find_default_profile(&options);
    if (!error)
        error = optimize_and_report(call, &options);
    optimize_options_deinit(&options);
    free(usual_output);
    return error;
}

const CommandSpec optimize_command = {
    .name = "optimize",
    .summary = "write a faster copy of a file, from its profile",
    .operands = "IN",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Writes a copy of the executable or library IN whose hot code is laid out as "
                   "the profile suggests. If hone wrote IN, its original is used. The "
                   "counts of several profiles are added. A recording from 'hone record', or a "
                   "perf.data, can take the place of a profile.",
    .example = "hone optimize /usr/bin/perl -f perl.nprof\n"
               "hone optimize /usr/bin/perl -f hone.data\n"
               "hone compare 'perl other.pl' './perl.fdpr other.pl'",
    .options =
        (const Option *const[]){&option_output, &option_profiles, &option_match_stale, PASS_OPTIONS,
                                REWRITE_OPTIONS, &option_stress, &option_dump, &option_json, NULL},
    .run = run,
};
