#include "cli/help/completion.h"

static Error *run(Call *call)
{
    const char *shell = call->operands.items[0];
    if (strcmp(shell, "bash") == 0)
        write_bash_completion(&call->console.out, call);
    else if (strcmp(shell, "zsh") == 0)
        write_zsh_completion(&call->console.out, call);
    else
        return usage_error(call, "there is completion for bash and zsh, not '%s'", shell);
    return NULL;
}

const CommandSpec completion_command = {
    .name = "completion",
    .summary = "print the completion script for a shell",
    .operands = "bash|zsh",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Prints a script that completes the commands and options of hone, fdpr and fdprpro. "
        "Source the one for bash; save the one for zsh as _hone in a folder of fpath.",
    .example = "hone completion bash >~/.local/share/bash-completion/completions/hone",
    .options = (const Option *const[]){NULL},
    .run = run,
};
