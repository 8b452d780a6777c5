#include "record/record.h"

#include "cli/parse.h"
#include "cli/view.h"
#include "recording/last.h"
#include "recording/open.h"
#include "text/text.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    // Not 1000, which would keep step with the kernel's tick and with programs' own timers.
    DEFAULT_FREQUENCY = 999,
    MOST_STACK_KIB = 63,  // the kernel has 16 bits for the size of a sample
};

static const Option option_output =
    OUTPUT_OPTION("FILE", "write the recording here (default: " DEFAULT_RECORDING ")");
static const Option option_frequency = {
    .name = "frequency",
    .letter = 'F',
    .kind = VALUE_NUMBER,
    .value = "HZ",
    .help = "take this many samples a second (default: 999)",
    .least = 1,
    .most = 100000,
};
static const Option option_period = {
    .name = "period",
    .letter = 'c',
    .kind = VALUE_NUMBER,
    .value = "N",
    .help = "take a sample every N events instead",
    .least = 1,
    .most = INT64_MAX,
};
static const Option option_event = {
    .name = "event",
    .letter = 'e',
    .kind = VALUE_TEXT,
    .value = "EVENT",
    .help = "sample on this event (default: cpu-clock)",
};
static const Option option_pid = PID_OPTION("sample this running process and its descendants");
static const Option option_all = {
    .name = "all-cpus",
    .letter = 'a',
    .help = "sample the whole system",
};
static const Option option_stack = {
    .name = "stack",
    .kind = VALUE_NUMBER,
    .value = "KIB",
    .help = "unwind from a copy of this much stack (default: 63; 0 for no callers)",
    .most = MOST_STACK_KIB,
};
static const Option option_branches = {
    .name = "branches",
    .letter = 'b',
    .help = "also record the last taken branches, on a CPU that keeps them",
};
static const Option option_wall = {
    .name = "wall",
    .help = "sample threads whether they run or wait",
};
static const Option option_again = {
    .name = "again",
    .help = "repeat the last recording's command and options",
};

// An earlier use of the command, as its recording remembers it.
typedef struct {
    char *path;
    Recording recording;
    Call call;
} Earlier;

// The option that this one replaces, besides itself.
static const Option *rival_of(const Option *option)
{
    static const Option *const pairs[] = {&option_frequency, &option_period, &option_pid,
                                          &option_all};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i] == option)
            return pairs[i ^ 1];
    return NULL;
}

static bool is_remembered(const Option *option)
{
    return rival_of(option) || option == &option_event || option == &option_stack ||
           option == &option_branches || option == &option_wall;
}

static Error *read_earlier(Earlier *earlier)
{
    const char *path = earlier->path;
    struct stat status;
    if (stat(path, &status) != 0)
        return error_new("%s: there is no recording to repeat; name a command", path);
    if (status.st_uid != geteuid())
        return error_new("%s: belongs to another user, so its command is not run; name one", path);
    Recording *recording = &earlier->recording;
    TRY(recording_open(path, recording));
    if (!recording->options.count)
        return error_new("%s: was not made by 'hone record'; name a command", path);
    VEC_PUSH(&recording->options, NULL);
    earlier->call.spec = &record_command;
    return error_prefix(parse_arguments(&earlier->call, recording->options.items), "%s", path);
}

static void announce(const Progress *progress, char *const *argv)
{
    Buffer line = {0};
    write_command(&line, argv);
    progress_note(progress, "again: %.*s", (int)line.count, (const char *)line.items);
    VEC_FREE(&line);
}

// Adds to the call what it does not say itself.
static Error *recall(Call *call, const Progress *progress, Earlier *earlier)
{
    earlier->path = last_recording();
    TRY(read_earlier(earlier));
    VEC_EACH (setting, &earlier->call.settings)
        if (is_remembered(setting->option) && !call_has(call, setting->option) &&
            !call_has(call, rival_of(setting->option)))
            VEC_PUSH(&call->settings, *setting);
    StringVec *command = &earlier->recording.command;
    if (!call->argv && command->count) {
        VEC_PUSH(command, NULL);
        call->argv = command->items;
        announce(progress, call->argv);
    }
    return NULL;
}

static Error *read_options(Call *call, const char *default_output, RecordOptions *options)
{
    VEC_EACH (setting, &call->settings) {
        const Option *option = setting->option;
        if (call_has(call, rival_of(option)))
            return usage_error(call, "--%s and --%s do not go together", option->name,
                               rival_of(option)->name);
        if (is_remembered(option))
            VEC_PUSH(&options->words, setting->text
                                          ? xformat("--%s=%s", option->name, setting->text)
                                          : xformat("--%s", option->name));
    }
    VEC_PUSH(&options->words, xstrdup("--"));
    options->output = call_text(call, &option_output, default_output);
    options->argv = call->argv;
    options->pid = (pid_t)call_number(call, &option_pid, 0);
    options->whole_system = call_has(call, &option_all);
    options->branches = call_has(call, &option_branches);
    options->event = call_text(call, &option_event, options->branches ? "cycles" : "cpu-clock");
    options->period = call_number(call, &option_period, 0);
    options->frequency =
        options->period ? 0 : call_number(call, &option_frequency, DEFAULT_FREQUENCY);
    options->is_default_rate = !options->period && !call_has(call, &option_frequency);
    options->stack_bytes = call_number(call, &option_stack, MOST_STACK_KIB) << 10;
    options->wall = call_has(call, &option_wall);
    if (options->wall &&
        (options->whole_system || options->branches || call_has(call, &option_event)))
        return usage_error(call, "--wall samples the time of a command or of -p PID, so it does "
                                 "not go with -a, -b or -e");
    if (!options->argv && !options->pid && !options->whole_system)
        return usage_error(call, "record needs a command to run after '--', or -p PID, or -a");
    return NULL;
}

static void summarize(const Progress *progress, const RecordOptions *options,
                      const RecordResult *result)
{
    progress_note(progress,
                  "%s: %" PRIu64 " samples of %s in %" PRIu64 " KiB; %" PRIu64 " lost, %" PRIu64
                  " cut short, %" PRIu64 " joined",
                  options->output, result->samples, result->event, (result->bytes + 1023) >> 10,
                  result->lost, result->cut, result->joined);
    if (result->throttles)
        progress_note(progress,
                      "the kernel paused sampling %" PRIu64 " times, as it took too long; those "
                      "samples are missing, and not counted as lost; take fewer",
                      result->throttles);
    if (result->lost * 100 > result->samples)
        progress_note(progress, "to lose fewer, take fewer samples or a smaller --stack");
    else if (!result->samples)
        progress_note(progress, "too little ran to be sampled; record for longer, or more often");
}

static Error *run_with(Call *call, Earlier *earlier, RecordOptions *options)
{
    if (call_has(call, &option_again))
        TRY(recall(call, &call->console.progress, earlier));
    TRY(read_options(call, earlier->path ? earlier->path : DEFAULT_RECORDING, options));
    RecordResult result;
    Error *error = record(options, &call->console.progress, &result);
    call->status = result.status;
    if (!error)
        summarize(&call->console.progress, options, &result);
    free(result.event);
    return error || !result.samples ? error : view_if_asked(call, options->output);
}

static Error *run(Call *call)
{
    Earlier earlier = {0};
    RecordOptions options = {0};
    Error *error = run_with(call, &earlier, &options);
    string_vec_free(&options.words);
    VEC_FREE(&earlier.call.settings);
    recording_deinit(&earlier.recording);
    free(earlier.path);
    return error;
}

const CommandSpec record_command = {
    .name = "record",
    .summary = "sample a command, a process or the system, with call stacks",
    .operands = "",
    .takes_command = true,
    .command_is_optional = true,
    .description =
        "Samples COMMAND with its threads and children, and writes a recording for 'hone report'. "
        "The program needs no frame pointers and no debug information. The exit status is "
        "COMMAND's. A recording that is already there is kept, with .old after its name.\n\n"
        "With -p or -a it records until Ctrl-C, or for as long as COMMAND runs, as in "
        "'hone record -a -- sleep 10'.",
    .example = "hone record -- g++ -O2 -c big.cpp",
    .options =
        (const Option *const[]){&option_output, &option_frequency, &option_period, &option_event,
                                &option_pid, &option_all, &option_stack, &option_wall,
                                &option_branches, &option_again, &option_view, NULL},
    .run = run,
};
