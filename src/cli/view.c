#include "cli/view.h"

#include "cli/options/sample.h"
#include "os/file.h"
#include "recording/last.h"
#include "view/view.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

const Option option_view = {
    .name = "view",
    .help = "then write the result as " DEFAULT_PAGE ", and open that on a desktop",
};
static const Option option_output = OUTPUT_OPTION("PAGE", "write here (default: " DEFAULT_PAGE ")");
static const Option option_no_open = {
    .name = "no-open",
    .help = "do not open the browser",
};
static const Option option_no_source = {
    .name = "no-source",
    .help = "leave the text of source files out",
};
static const Option option_cpu = {
    .name = "cpu",
    .kind = VALUE_TEXT,
    .value = "NAME",
    .help = "model this CPU's pipeline (default: this machine's)",
};

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

// The browser outlives hone, so it gets a session of its own and none of hone's descriptors.
static bool open_browser(const char *page)
{
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY"))
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
    char *argv[] = {"xdg-open", path_absolute(page), NULL};
    pid_t pid = 0;
    int status = posix_spawnp(&pid, argv[0], &actions, &attributes, argv, environ);
    free(argv[1]);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

// Releases the options, and does nothing else if there is an error already.
static Error *view(Call *call, ViewOptions *options, Error *error)
{
    if (!error)
        error = make_view(options, &call->console.progress);
    if (!error) {
        bool is_open = !call_has(call, &option_no_open) && open_browser(options->output);
        progress_note(&call->console.progress, "wrote %s%s", options->output,
                      is_open ? "" : "; open it in a browser");
    }
    string_vec_free(&options->paths);
    string_vec_free(&options->samples.binary_folders);
    string_vec_free(&options->source_folders);
    return error;
}

Error *view_if_asked(Call *call, const char *path)
{
    if (!call_has(call, &option_view))
        return NULL;
    ViewOptions options = {.output = DEFAULT_PAGE, .samples.detail = DETAIL_INLINES};
    VEC_PUSH(&options.paths, xstrdup(path));
    return view(call, &options, console_flush(&call->console));
}

static Error *run(Call *call)
{
    ViewOptions options = {
        .output = call_text(call, &option_output, DEFAULT_PAGE),
        .no_source = call_has(call, &option_no_source),
        .cpu = call_text(call, &option_cpu, NULL),
    };
    Error *error = read_sample_source(call, &options.samples);
    strings_append(&options.paths, (char *const *)call->operands.items, call->operands.count);
    if (!call->operands.count)
        VEC_PUSH(&options.paths, last_recording());
    return view(call, &options,
                error ? error : read_folders(call, &option_source_search, &options.source_folders));
}

const CommandSpec view_command = {
    .name = "view",
    .summary = "show recordings, traces and the rest as one page for a browser",
    .operands = "[FILE...]",
    .most_operands = SIZE_MAX,
    .description =
        "Writes one HTML file that needs no server or network, and opens it if there is a "
        "desktop. Each FILE is a recording, a profile, a counter file, a trace, a binary or a "
        "folder from 'hone tune'; the default is the last recording. --from, --to, --pid and --tid "
        "apply to traces too.\n\n"
        "The page holds names, paths, machine code and parts of the source. Give --no-source to "
        "leave the source out before passing it on.",
    .example = "hone record -- ./prog && hone view\n"
               "hone view hone.data hone.trace hone.out -o prog.html",
    .options = (const Option *const[]){&option_output, &option_no_open, &option_no_source,
                                       &option_source_search, &option_cpu, SAMPLE_OPTIONS, NULL},
    .run = run,
};
