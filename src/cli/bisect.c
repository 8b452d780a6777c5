#include "tune/bisect.h"

#include "cli/options/profile.h"
#include "cli/options/rewrite.h"
#include "cli/results.h"
#include "rewrite/filter.h"

#include <inttypes.h>
#include <sys/stat.h>

// Where no function has a name such as operator[], as in other files, it is read as a glob.
// The caller frees the pattern.
static char *pattern_for(const Culprit *culprit)
{
    return strpbrk(culprit->name, "*?[\\") ? xformat("0x%" PRIx64, culprit->address)
                                           : xstrdup(culprit->name);
}

static Table culprit_table(const Bisection *result)
{
    static const Column columns[] = {
        {"name", "function", CELL_TEXT}, {"address", "address", CELL_ADDRESS},
        {"file", "file", CELL_TEXT},     {"fault", "when it is copied, the command", CELL_TEXT},
        {"skip", NULL, CELL_TEXT},
    };
    Table table = table_of(columns, COUNT_OF(columns));
    VEC_EACH (culprit, &result->culprits) {
        char *pattern = pattern_for(culprit);
        table_add_row(&table, (Cell[]){{.text = culprit->name},
                                       {.number = culprit->address},
                                       {.text = culprit->file},
                                       {.text = culprit->fault},
                                       {.text = pattern}});
        free(pattern);
    }
    table_add_figure(&table, "cured", CELL_FLAG, (Cell){.number = result->cured});
    table_add_figure(&table, "trials", CELL_COUNT, (Cell){.number = result->trials});
    return table;
}

static void write_advice(Buffer *out, const Bisection *result)
{
    buffer_format(out, "\n%s\n ",
                  result->cured ? "The command behaves with all other functions copied. Add:"
                                : "There are more. Bisect again, adding:");
    VEC_EACH (culprit, &result->culprits) {
        char *pattern = pattern_for(culprit);
        buffer_format(out, " --skip ");
        write_quoted(out, pattern);
        free(pattern);
    }
    VEC_PUSH(out, '\n');
}

static Error *bisect_and_report(Call *call, const BisectOptions *options)
{
    if (!options->folder)
        TRY(check_filter(&options->optimize.rewrite, &call->console.progress));
    Bisection result;
    Error *error = bisect(options, &call->console.progress, &result);
    if (!error) {
        Table table = culprit_table(&result);
        print_table(call, &table);
    }
    if (!error && wants_prose(call))
        write_advice(&call->console.out, &result);
    bisection_deinit(&result);
    return error;
}

static Error *choose_subject(Call *call, BisectOptions *options)
{
    const char *path = call->operands.items[0];
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        options->optimize.rewrite.input = path;
        return find_default_profile(&options->optimize);
    }
    options->folder = path;
    static const Option *const recorded[] = {&option_profiles, PASS_OPTIONS};
    for (size_t i = 0; i < COUNT_OF(recorded); i++)
        if (call_has(call, recorded[i]))
            return usage_error(call, "--%s is for a file; a folder is rebuilt as it was tuned",
                               recorded[i]->name);
    return NULL;
}

static Error *run(Call *call)
{
    BisectOptions options = {.argv = call->argv, .mirror = call_has(call, &option_mirror)};
    Error *error = read_optimize_options(call, &options.optimize);
    if (!error)
        error = choose_subject(call, &options);
    if (!error)
        error = bisect_and_report(call, &options);
    optimize_options_deinit(&options.optimize);
    return error;
}

const CommandSpec bisect_command = {
    .name = "bisect",
    .summary = "find the function whose copy breaks a command",
    .operands = "DIR|IN",
    .least_operands = 1,
    .most_operands = 1,
    .takes_command = true,
    .description =
        "Finds the function to skip when COMMAND succeeds with the original files, but fails, "
        "hangs or changes its output with rewritten ones. Name a tuned folder, or an original "
        "file with the options that it was optimized with.\n\n"
        "COMMAND must run the originals; the copies stand in for them. It runs about twice for "
        "each halving of the functions.",
    .example =
        "hone bisect hone.out -- make check\nhone bisect ./prog -f prog.nprof -- ./prog input",
    .options =
        (const Option *const[]){&option_profiles, &option_match_stale, &option_stress,
                                &option_mirror, PASS_OPTIONS, REWRITE_OPTIONS, &option_json, NULL},
    .run = run,
};
