#include "rewrite/restore.h"

#include "cli/results.h"
#include "os/file.h"

static const Option option_output =
    OUTPUT_OPTION("OUT", "write here (default: IN.orig, in this folder)");

static Error *run(Call *call)
{
    const char *input = call->operands.items[0];
    char *usual_output = xformat("%s.orig", path_name(input));
    const char *output = call_text(call, &option_output, usual_output);
    Error *error = check_call_output(call, output, FILE_PROGRAM);
    if (!error)
        error = restore_file(input, output);
    if (!error)
        print_written(call, output);
    free(usual_output);
    return error;
}

const CommandSpec restore_command = {
    .name = "restore",
    .summary = "recover the original from a rewritten file",
    .operands = "IN",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Writes the file that the instrumented or optimized file IN was made from, bit "
                   "for bit. IN must not have been stripped or edited since.",
    .example = "hone restore perl.fdpr -o perl",
    .options = (const Option *const[]){&option_output, NULL},
    .run = run,
};
