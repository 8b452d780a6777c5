#include "cli/help/help.h"
#include "cli/parse.h"
#include "os/file.h"
#include "os/interrupt.h"

#include <fcntl.h>
#include <unistd.h>

// In the order of the help.
static const CommandSpec *const commands[] = {
    &tune_command,          &run_command,           &apply_command,
    &image_command,         &status_command,        &refresh_command,
    &drop_command,          &adopt_command,         &instrument_command,
    &optimize_command,      &restore_command,       &profile_show_command,
    &profile_merge_command, &profile_reset_command, &record_command,
    &report_command,        &annotate_command,      &stat_command,
    &trace_command,         &events_command,        &view_command,
    &export_command,        &compare_command,       &inspect_command,
    &pipeline_command,      &bisect_command,        &doctor_command,
    &manual_command,        &completion_command,    NULL,
};

static const CommandSpec *const front_ends[] = {&fdpr_command, &fdprpro_command, NULL};

// Otherwise the next file opened would take the place of a closed stream. These still fail in use.
static void occupy_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

static bool is_one_of(const char *word, const char *first, const char *second)
{
    return word && (strcmp(word, first) == 0 || strcmp(word, second) == 0);
}

static bool asks_for_help(const char *word)
{
    return is_one_of(word, "--help", "-h") || (word && strcmp(word, "help") == 0);
}

static Error *run_named(Call *call, char *const *words, bool only_help)
{
    TRY(parse_command_name(call, &words));
    if (!only_help)
        TRY(parse_arguments(call, words));
    if (only_help || call_has(call, &option_help)) {
        write_help(&call->console.out, call->spec);
        return NULL;
    }
    call->console.quiet |= call_has(call, &option_quiet);
    return call->spec->run(call);
}

static Error *dispatch(Call *call, char *const *words)
{
    for (; is_one_of(*words, "--quiet", "-q"); words++)
        call->console.quiet = true;
    bool only_help = asks_for_help(*words);
    words += only_help;
    if (is_one_of(*words, "--version", "-V"))
        buffer_format(&call->console.out, "hone " HONE_VERSION "\n");
    else if (!*words && only_help)
        write_overview(&call->console.out, call, NULL);
    else if (!*words)
        return usage_error(call, "name a command, as in 'hone tune -- g++ -O2 -c big.cpp'");
    else if (is_command_group(call, *words) && (words[1] ? asks_for_help(words[1]) : only_help))
        write_overview(&call->console.out, call, *words);
    else if (**words == '-')
        return usage_error(call, "unknown option '%s'; the command comes first", *words);
    else
        return run_named(call, words, only_help);
    return NULL;
}

// The front ends are links to this program.
static Error *dispatch_by_name(Call *call, char *const *argv)
{
    for (const CommandSpec *const *spec = front_ends; *spec; spec++) {
        if (strcmp((*spec)->name, path_name(*argv)) == 0) {
            call->spec = *spec;
            call->argv = argv + 1;
            call->console.name = call->spec->name;
            return call->spec->run(call);
        }
    }
    return dispatch(call, argv + 1);
}

static void fail_if(Call *call, Error *error)
{
    if (!error)
        return;
    console_error(&call->console, error);
    call->status = MAX(call->status, 1);
    error_destroy(error);
}

int main(int argc, char **argv)
{
    occupy_closed_streams();
    interrupts_catch();
    Call call = {.commands = commands, .front_ends = front_ends};
    console_init(&call.console);
    Error *error = argc > 0 ? dispatch_by_name(&call, argv) : dispatch(&call, argv);
    fail_if(&call, error_first(error, console_flush(&call.console)));
    fail_if(&call, console_end_log(&call.console));
    console_deinit(&call.console);
    VEC_FREE(&call.settings);
    VEC_FREE(&call.operands);
    interrupts_finish(call.status);
    return call.status;
}
