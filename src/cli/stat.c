#include "stat/stat.h"

#include "cli/parse.h"
#include "cli/results.h"
#include "cli/view.h"
#include "os/file.h"
#include "os/interrupt.h"
#include "os/sysfs.h"
#include "stat/event_list.h"
#include "stat/format/formats.h"

#include <signal.h>

#define VIEWED_FILE "hone.counts.json"
#define USUAL_EVENTS \
    "task-clock,context-switches,cpu-migrations,page-faults,{cycles,instructions}," \
    "{branches,branch-misses}"
#define CACHE_EVENTS \
    "{L1-dcache-loads,L1-dcache-load-misses},{LLC-loads,LLC-load-misses},L1-icache-load-misses," \
    "dTLB-load-misses,iTLB-load-misses"

static const Option option_events = {
    .name = "events",
    .letter = 'e',
    .kind = VALUE_TEXT,
    .value = "EVENTS",
    .help = "count these, with commas between and {braces} around a group",
    .repeats = true,
};
static const Option option_detailed = {
    .name = "detailed",
    .letter = 'd',
    .help = "also count misses in caches and TLBs",
};
static const Option option_list = {
    .name = "list",
    .help = "list the events; a word after it picks by name or kind",
};
static const Option option_pid = PID_OPTION("count in this running process");
static const Option option_all = {
    .name = "all-cpus",
    .letter = 'a',
    .help = "count all that runs, on all CPUs",
};
static const Option option_cpus = {
    .name = "cpus",
    .letter = 'C',
    .kind = VALUE_TEXT,
    .value = "LIST",
    .help = "count all that runs on these CPUs, such as 0-3,8",
};
static const Option option_repeat = {
    .name = "repeat",
    .letter = 'r',
    .kind = VALUE_NUMBER,
    .value = "N",
    .help = "run COMMAND N times, and give the mean and the spread",
    .least = 1,
    .most = 100000,
};
static const Option option_interval = {
    .name = "interval",
    .letter = 'I',
    .kind = VALUE_NUMBER,
    .value = "MS",
    .help = "also give the counts of every MS milliseconds",
    .least = 1,
    .most = 86400000,
};
static const Option option_format = {
    .name = "format",
    .kind = VALUE_TEXT,
    .value = "NAME",
    .help = "text, csv, json, xml or html",
};
static const Option option_output = OUTPUT_OPTION(
    "FILE", "also save the counts here: by --format, else by the extension, else as JSON");

typedef struct {
    Console *console;
    const CountFormat *shown, *saved;  // either may be NULL
    NewFile file;
    Error *error;  // from showing an interval
} Output;

static Error *list(Call *call)
{
    // The pattern was taken for a command, and so were any options after it.
    char *const *words = call->argv;
    call->argv = NULL;
    if (words)
        TRY(parse_arguments(call, words + 1));
    call->console.quiet |= call_has(call, &option_quiet);
    VEC_EACH (setting, &call->settings)
        if (setting->option != &option_list && setting->option != &option_json &&
            setting->option != &option_quiet)
            return usage_error(call, "--list does not go with --%s", setting->option->name);
    const char *pattern = words ? words[0] : NULL;
    if (call->argv)
        return usage_error(call, "--list takes one word at most; put a pattern in quotes");
    Table table = event_table(pattern);
    if (!table.cells.count)
        progress_note(&call->console.progress, "no event has '%s' in its name", pattern);
    print_table(call, &table);
    return NULL;
}

static Error *read_cpus(Call *call, U32Vec *chosen)
{
    const char *text = call_text(call, &option_cpus, NULL);
    U32Vec named = {0};
    U32Vec online = {0};
    bool is_valid = !text || parse_ranges(text, MAX_CPUS, &named);
    list_online_cpus(&online);
    EventCode among_named = {.cpus = named};
    EventCode among_online = {.cpus = online};
    VEC_EACH (cpu, &named)
        is_valid = is_valid && event_code_has_cpu(&among_online, *cpu);
    VEC_EACH (cpu, &online)
        if (event_code_has_cpu(&among_named, *cpu))
            VEC_PUSH(chosen, *cpu);
    VEC_FREE(&named);
    VEC_FREE(&online);
    return is_valid ? NULL
                    : usage_error(call, "--cpus takes online CPUs, such as 0-3,8, not '%s'", text);
}

static Error *read_target(Call *call, CountTarget *target)
{
    target->argv = call->argv && call->argv[0] ? call->argv : NULL;
    target->pid = (uint32_t)call_number(call, &option_pid, 0);
    bool on_cpus = call_has(call, &option_all) || call_has(call, &option_cpus);
    if (on_cpus && target->pid)
        return usage_error(call, "count either in a process or on CPUs, not both");
    if (!on_cpus && !target->pid && !target->argv)
        return usage_error(call, "stat needs a command to run after '--', or -p PID, or -a");
    if (call_has(call, &option_repeat) && (!target->argv || call_has(call, &option_interval)))
        return usage_error(call, "--repeat needs a command, and does not go with --interval");
    if (target->pid)
        target->scope = SCOPE_PROCESS;
    if (on_cpus)
        target->scope = SCOPE_CPUS;
    return on_cpus ? read_cpus(call, &target->cpus) : NULL;
}

static Error *read_events(Call *call, NamedEvents *events)
{
    Error *error = call_has(call, &option_events) ? NULL : event_resolve_list(USUAL_EVENTS, events);
    VEC_EACH (setting, &call->settings)
        if (!error && setting->option == &option_events)
            error = event_resolve_list(setting->text, events);
    if (!error && call_has(call, &option_detailed))
        error = event_resolve_list(CACHE_EVENTS, events);
    if (error)
        call->status = 2;
    return error;
}

static Error *open_output(Call *call, Output *output)
{
    const char *name = call_text(call, &option_format, NULL);
    const char *path = call_text(call, &option_output, NULL);
    const CountFormat *format = name ? count_format_named(name) : NULL;
    bool is_json = call_has(call, &option_json);
    if (name && !format)
        return usage_error(call, "--format takes text, csv, json, xml or html, not '%s'", name);
    if (format && format != &counts_as_json && is_json && !path)
        return usage_error(call, "give either --json or --format %s", name);
    if (is_json)
        output->shown = &counts_as_json;
    else if (format && !path)
        output->shown = format;
    else if (!path || !call->console.quiet)
        output->shown = &counts_as_text;
    if (!path)
        return NULL;
    const char *dot = strrchr(path_name(path), '.');
    output->saved = format || !dot ? format : count_format_named(dot + 1);
    if (!output->saved)
        output->saved = &counts_as_json;
    return new_file_open(path, FILE_COUNTS, file_default_mode(), &output->file);
}

static void show_interval(void *context, const Counts *counts)
{
    Output *output = context;
    if (!output->shown || !output->shown->write_interval || output->error)
        return;
    output->shown->write_interval(&output->console->out, counts, counts->intervals.count - 1);
    output->error = console_flush(output->console);
    // With the reader gone and no file to write, there is nobody to count for.
    if (output->error && !output->saved && interrupt_pending())
        interrupts_release();
}

static Error *finish_output(Output *output, const Counts *counts)
{
    if (output->shown)
        output->shown->write_end(&output->console->out, counts);
    if (!output->saved)
        return NULL;
    Buffer bytes = {0};
    write_counts(&bytes, output->saved, counts);
    Error *error = new_file_write(&output->file, bytes.items, bytes.count);
    VEC_FREE(&bytes);
    return error ? error : new_file_commit(&output->file);
}

static Error *count_and_tell(Call *call, Counts *counts, Output *output)
{
    StatPlan plan = {(unsigned)call_number(call, &option_repeat, 1),
                     (double)call_number(call, &option_interval, 0) / 1e3, show_interval, output};
    if (!counts->target.argv && call->console.terminal)
        progress_note(&call->console.progress, "counting; press Ctrl-C to stop");
    Error *error = count_events(&plan, counts, &call->status);
    if (!counts->runs.count)
        return error;
    if (counts->runs.count < plan.runs)
        progress_note(&call->console.progress,
                      "a run failed or was interrupted; the counts are of %zu of %u",
                      counts->runs.count, plan.runs);
    error = error_first(error, finish_output(output, counts));
    return error_first(error, console_flush(&call->console));
}

static Error *view(Call *call, const Output *output, const Counts *counts)
{
    if (output->saved == &counts_as_json)
        return view_if_asked(call, call_text(call, &option_output, NULL));
    Buffer bytes = {0};
    write_counts(&bytes, &counts_as_json, counts);
    Error *error =
        file_write(VIEWED_FILE, FILE_COUNTS, bytes.items, bytes.count, file_default_mode());
    VEC_FREE(&bytes);
    return error ? error : view_if_asked(call, VIEWED_FILE);
}

static Error *count(Call *call, Counts *counts, Output *output)
{
    TRY(read_target(call, &counts->target));
    TRY(read_events(call, &counts->events));
    TRY(open_output(call, output));
    // Neither Ctrl-C between runs nor a closed pipe may cost what has been counted.
    interrupts_hold();
    Error *error = count_and_tell(call, counts, output);
    // The interrupt has ended the counting, and the command's status stands.
    if (interrupt_pending() && interrupt_pending() != SIGPIPE)
        return error;
    interrupts_release();
    TRY(error);
    return call_has(call, &option_view) ? view(call, output, counts) : NULL;
}

static Error *run(Call *call)
{
    if (call_has(call, &option_list))
        return list(call);
    Counts counts = {0};
    Output output = {&call->console, .file.fd = -1};
    Error *error = count(call, &counts, &output);
    new_file_close(&output.file);
    counts_deinit(&counts);
    return error_first(error, output.error);
}

const CommandSpec stat_command = {
    .name = "stat",
    .summary = "count cycles, misses, faults and other events",
    .operands = "",
    .takes_command = true,
    .command_is_optional = true,
    .description =
        "Counts events in COMMAND, with its threads and children, and exits with its status. With "
        "-p or -a it counts in a running process or on all CPUs: while COMMAND runs, or without "
        "one until Ctrl-C.\n\n"
        "Events that have to share counters are scaled up to the whole time. One that cannot be "
        "counted is shown as unavailable, with the reason.",
    .example = "hone stat -r 5 -- perl job.pl\n"
               "hone stat -e '{cycles,instructions},page-faults' -p 1234 -- sleep 10\n"
               "hone stat --interval 100 -o build.html -- make -j8\n"
               "hone stat --list cache",
    .options =
        (const Option *const[]){&option_events, &option_detailed, &option_list, &option_pid,
                                &option_all, &option_cpus, &option_repeat, &option_interval,
                                &option_format, &option_output, &option_view, &option_json, NULL},
    .run = run,
};
