#include "tune/run.h"

#include "cli/command.h"

static const Option option_unproven = {
    .name = "unproven",
    .help = "also use the copies whose gain was not proven",
};

static Error *run(Call *call)
{
    RunOptions options = {
        .folder = call->operands.count ? call->operands.items[0] : "hone.out",
        .argv = call->argv,
        .mirror = call_has(call, &option_mirror),
        .with_unproven = call_has(call, &option_unproven),
    };
    return run_tuned(&options, &call->console.progress, &call->status);
}

const CommandSpec run_command = {
    .name = "run",
    .summary = "run a command with the tuned files standing in",
    .operands = "[DIR]",
    .most_operands = 1,
    .takes_command = true,
    .description = "Runs COMMAND with the copies in DIR (default: hone.out) in place of their "
                   "originals, for it and its children only. The exit status is COMMAND's. An "
                   "original that has changed since it was tuned runs as it is, with a note.",
    .example = "hone run hone.out -- make -j8",
    .options = (const Option *const[]){&option_mirror, &option_unproven, NULL},
    .run = run,
};
