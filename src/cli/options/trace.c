#include "cli/options/trace.h"

#include "cli/options/quantity.h"
#include "cli/suggest.h"
#include "cli/view.h"
#include "text/text_file.h"
#include "trace/trace.h"

#include <ctype.h>
#include <strings.h>

enum {
    MAX_CONFIG_BYTES = 1 << 24,
    MIN_FILE_BYTES = 4000,
};

#define TEXT_OPTION(long_name, value_name, text) \
    { \
        .name = (long_name), .kind = VALUE_TEXT, .value = (value_name), .help = (text) \
    }
#define LIST_OPTION(long_name, short_name, value_name, text) \
    { \
        .name = (long_name), .letter = (short_name), .kind = VALUE_TEXT, .value = (value_name), \
        .help = (text), .repeats = true \
    }

const Option option_trace_output =
    OUTPUT_OPTION("FILE", "write the trace here (default: " DEFAULT_TRACE ")");
static const Option option_config = {
    .name = "config",
    .kind = VALUE_FILE,
    .value = "FILE",
    .help = "read options from lines such as 'groups = sync,io'; those given here come after them",
};
static const Option option_groups =
    LIST_OPTION("groups", 'g', "LIST",
                "sync, io, memory, process, all or none (default: sync,io,process, or none if "
                "functions are traced)");
static const Option option_enable =
    LIST_OPTION("enable", 0, "LIST", "also record these groups or events, such as 'malloc,mq_*'");
static const Option option_disable =
    LIST_OPTION("disable", 0, "LIST", "do not record these groups or events");
static const Option option_functions =
    LIST_OPTION("functions", 'F', "GLOB", "trace the calls of these functions");
static const Option option_skip = LIST_OPTION("skip", 0, "GLOB", "but not of these");
static const Option option_module =
    LIST_OPTION("module", 'm', "NAME",
                "trace functions in this library or file, in place of the program's own");
static const Option option_min_size =
    TEXT_OPTION("min-size", "BYTES", "trace only functions with at least this much code");
static const Option option_min_duration =
    TEXT_OPTION("min-duration", "TIME", "only count the calls that are shorter, such as 10us");
static const Option option_max_rate =
    TEXT_OPTION("max-rate", "CALLS", "only count a thread's calls beyond so many a second");
static const Option option_max_size =
    TEXT_OPTION("max-size", "SIZE", "only count calls once the file has this size, such as 100M");
static const Option option_mute_rate = TEXT_OPTION(
    "mute-rate", "CALLS",
    "mute a function that is called more often than this a second (default: 100k; 0 for never)");
static const Option option_flight = TEXT_OPTION(
    "flight-recorder", "SIZE", "keep only the last events, up to this size, such as 10M");
static const Option option_buffer =
    TEXT_OPTION("buffer", "SIZE", "shared memory for events on their way (default: 32MiB)");
static const Option option_drop = {
    .name = "drop",
    .help = "drop events when the buffer is full, rather than make the program wait",
};
static const Option option_paused = {.name = "paused", .help = "start with recording paused"};
const Option option_pause = {
    .name = "pause",
    .help = "with no command: pause the running trace that writes FILE, and bring FILE up to date",
};
const Option option_resume = {.name = "resume", .help = "with no command: resume it"};
static const Option option_user =
    TEXT_OPTION("user", "NAME", "go on tracing programs that the command starts as this user");
static const Option option_system_clock = {
    .name = "system-clock",
    .help = "ask the kernel for each time, in place of the cycle counter; much slower",
};

#define FILE_OPTIONS \
    &option_trace_output, &option_groups, &option_enable, &option_disable, &option_functions, \
        &option_skip, &option_module, &option_min_size, &option_min_duration, &option_max_rate, \
        &option_max_size, &option_mute_rate, &option_flight, &option_buffer, &option_drop, \
        &option_paused, &option_user, &option_system_clock, &option_mirror

static const Option *const file_options[] = {FILE_OPTIONS};
const Option *const trace_options[] = {FILE_OPTIONS,   &option_config, &option_pause,
                                       &option_resume, &option_view,   NULL};

typedef struct {
    char *pattern;
    bool is_on;
} Switch;

typedef struct {
    TraceRequest *request;
    StringVec groups;
    bool are_groups_inherited;  // from the file, so that the command line's replace them
    VEC(Switch) switches;
} Reading;

static Error *unknown_event(const char *word, bool only_groups)
{
    Guess guess = {.typed = word};
    for (TraceGroup group = GROUP_SYNC; group < TRACE_GROUP_COUNT; group++)
        guess_consider(&guess, group_names[group]);
    for (LibraryCall call = 0; call < LIBRARY_CALL_COUNT && !only_groups; call++)
        guess_consider(&guess, library_calls[call].name);
    char *hint = guess_text(&guess, "");
    Error *error = error_new("unknown %s '%s'%s", only_groups ? "group" : "group or event", word,
                             strcmp(word, "functions") == 0 ? "; use --functions" : hint);
    free(hint);
    return error;
}

static Error *read_switches(Reading *reading, const Option *option, const char *text)
{
    bool is_groups = option == &option_groups;
    if (is_groups && reading->are_groups_inherited)
        string_vec_free(&reading->groups);
    reading->are_groups_inherited &= !is_groups;
    StringVec words = {0};
    split_words(text, &words);
    Error *error = NULL;
    for (size_t i = 0; i < words.count && !error; i++) {
        const char *word = words.items[i];
        if (!settings_switch(&(TraceSettings){0}, word, true) && strcmp(word, "none") != 0)
            error = unknown_event(word, is_groups);
        else if (is_groups)
            VEC_PUSH(&reading->groups, xstrdup(word));
        else
            VEC_PUSH(&reading->switches, {xstrdup(word), option == &option_enable});
    }
    string_vec_free(&words);
    return error;
}

static Error *read_amount(const Option *option, const char *text, uint64_t least, uint64_t most,
                          const char *expected, uint64_t *amount)
{
    if (parse_amount(text, amount) && *amount >= least && *amount <= most)
        return NULL;
    return error_new("--%s takes %s, not '%s'", option->name, expected, text);
}

static Error *read_limit(TraceOptions *options, const Option *option, const char *text)
{
    static const char size[] = "a size of 4k or more, such as 10M";
    static const char rate[] = "a whole number of calls a second, such as 50000 or 50k";
    TraceSettings *settings = &options->settings;
    if (option == &option_min_size)
        return read_amount(option, text, 0, INT64_MAX, "a number of bytes",
                           &options->functions.min_size);
    if (option == &option_max_rate || option == &option_mute_rate)
        return read_amount(option, text, 0, UINT32_MAX, rate,
                           option == &option_max_rate ? &settings->max_rate : &settings->mute_rate);
    if (option == &option_max_size || option == &option_flight)
        return read_amount(option, text, MIN_FILE_BYTES, INT64_MAX, size,
                           option == &option_flight ? &settings->flight_bytes
                                                    : &settings->max_bytes);
    if (option == &option_buffer)
        return read_amount(option, text, MIN_BUFFER_BYTES, MAX_BUFFER_BYTES,
                           "a size from 64KiB to 1GiB", &settings->buffer_bytes);
    bool has_unit = isalpha((uint8_t)text[strlen(text) - 1]);
    if (!parse_nanoseconds(text, &settings->min_duration_ns) ||
        (settings->min_duration_ns && !has_unit))
        return error_new("--min-duration takes a time with its unit, such as 10us, not '%s'", text);
    return NULL;
}

static bool *flag_of(TraceOptions *options, const Option *option)
{
    return option == &option_drop           ? &options->settings.never_waits
           : option == &option_paused       ? &options->settings.starts_paused
           : option == &option_system_clock ? &options->system_clock
           : option == &option_mirror       ? &options->mirror
                                            : NULL;
}

// `text` may be NULL for a flag.
static Error *read_flag(const Option *option, const char *text, bool *flag)
{
    static const char *const words[] = {"yes", "no", "on", "off", "true", "false", "1", "0"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!text || !*text || strcasecmp(text, words[i]) == 0) {
            *flag = i % 2 == 0;
            return NULL;
        }
    }
    return error_new("%s takes yes or no, not '%s'", option->name, text);
}

static Error *apply(Reading *reading, const Option *option, const char *text)
{
    TraceRequest *request = reading->request;
    FunctionChoice *functions = &request->options.functions;
    bool *flag = flag_of(&request->options, option);
    if (flag)
        return read_flag(option, text, flag);
    if (option == &option_groups || option == &option_enable || option == &option_disable)
        return read_switches(reading, option, text);
    if (option == &option_trace_output || option == &option_user) {
        char **kept = option == &option_user ? &request->user : &request->output;
        free(*kept);
        *kept = xstrdup(text);
        return NULL;
    }
    StringVec *list = option == &option_functions ? &functions->filter.only
                      : option == &option_skip    ? &functions->filter.skip
                      : option == &option_module  ? &functions->modules
                                                  : NULL;
    if (!list)
        return read_limit(&request->options, option, text);
    VEC_PUSH(list, xstrdup(text));
    return NULL;
}

// As on the command line, with or without the dashes; or as "name = value".
static Error *apply_line(Reading *reading, char *line)
{
    char *name = line + strspn(line, "-");
    char *name_end = name + strcspn(name, " \t=:");
    char *value = name_end + strspn(name_end, " \t");
    bool has_sign = *value == '=' || (*value == ':' && value[1] != ':');
    if (has_sign)
        value += 1 + strspn(value + 1, " \t");
    *name_end = '\0';
    size_t length = strlen(value);
    if (length >= 2 && strchr("'\"", *value) && value[length - 1] == *value) {
        value[length - 1] = '\0';
        value++;
    }
    Guess guess = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(file_options); i++) {
        const Option *option = file_options[i];
        if (strcasecmp(name, option->name) == 0)
            return *value || (option->kind == VALUE_NONE && !has_sign)
                       ? apply(reading, option, value)
                       : error_new("%s needs a value, %s", option->name,
                                   option->kind == VALUE_NONE ? "yes or no" : option->value);
        guess_consider(&guess, option->name);
    }
    char *hint = guess_text(&guess, "");
    Error *error = error_new("unknown setting '%s'%s", name, hint);
    free(hint);
    return error;
}

static Error *read_config(Reading *reading, const char *path)
{
    TextFile file;
    Error *error = text_file_read(path, MAX_CONFIG_BYTES, NOT_TEXT, &file);
    if (!error)
        error = text_file_check_utf8(path, &file);
    for (char *line; !error && (line = text_file_line(&file));)
        error = error_prefix(apply_line(reading, line), "%s:%zu", path, file.line_number);
    text_file_deinit(&file);
    reading->are_groups_inherited = true;
    return error;
}

static void choose_events(const Reading *reading, TraceOptions *options)
{
    static const char *const usual[] = {"sync", "io", "process"};
    settings_switch(&options->settings, "user", true);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        settings_switch(&options->settings, usual[i],
                        !reading->groups.count && !traces_functions(&options->functions));
    VEC_EACH (group, &reading->groups)
        settings_switch(&options->settings, *group, true);
    VEC_EACH (each, &reading->switches)
        settings_switch(&options->settings, each->pattern, each->is_on);
}

static Error *read_all(Call *call, Reading *reading)
{
    if (call_has(call, &option_config))
        TRY(read_config(reading, call_text(call, &option_config, NULL)));
    Error *problem = NULL;
    VEC_EACH (setting, &call->settings)
        for (size_t i = 0; i < COUNT_OF(file_options) && !problem; i++)
            if (setting->option == file_options[i])
                problem = apply(reading, setting->option, setting->text);
    const TraceSettings *settings = &reading->request->options.settings;
    if (!problem && settings->max_bytes && settings->flight_bytes)
        problem = error_new("give one of --max-size and --flight-recorder");
    Error *error = problem ? usage_error(call, "%s", problem->message) : NULL;
    error_destroy(problem);
    return error;
}

Error *read_trace_request(Call *call, TraceRequest *request)
{
    *request = (TraceRequest){
        .options = {.argv = call->argv,
                    .settings = {.mute_rate = DEFAULT_MUTE_RATE,
                                 .buffer_bytes = DEFAULT_BUFFER_BYTES}},
        .output = xstrdup(DEFAULT_TRACE),
    };
    Reading reading = {.request = request};
    Error *error = read_all(call, &reading);
    choose_events(&reading, &request->options);
    request->options.output = request->output;
    request->options.user = request->user;
    string_vec_free(&reading.groups);
    VEC_EACH (each, &reading.switches)
        free(each->pattern);
    VEC_FREE(&reading.switches);
    return error;
}

void trace_request_deinit(TraceRequest *request)
{
    string_vec_free(&request->options.functions.filter.only);
    string_vec_free(&request->options.functions.filter.skip);
    string_vec_free(&request->options.functions.modules);
    free(request->output);
    free(request->user);
}
