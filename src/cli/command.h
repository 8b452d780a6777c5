// Commands and options are tables. The parser, --help and the error messages all read them.
#pragma once

#include "cli/console.h"

typedef enum {
    VALUE_NONE,
    VALUE_TEXT,
    VALUE_FILE,
    VALUE_FOLDER,
    VALUE_NUMBER,  // from `least` to `most`
    VALUE_PASSES,  // keys of passes, with commas between
} ValueKind;

typedef struct {
    const char *name;  // without dashes
    char letter;       // or 0
    ValueKind kind;
    const char *value;  // its name in the help
    const char *help;
    bool repeats;  // if not, giving it twice is wrong usage
    uint64_t least, most;
    bool takes_several;     // values in a row
    const char *spellings;  // in place of `name` and `letter`: whole words, with spaces between
} Option;

typedef VEC(const Option *) OptionList;

// clang-format off
// Options that many commands have, each with its own help.
#define OUTPUT_OPTION(value, help) {"output", 'o', VALUE_FILE, value, help, .repeats = false}
#define PROFILES_OPTION(help) {"profile", 'f', VALUE_FILE, "PROFILE", help, .repeats = true}
#define ROOT_OPTION(help) {"root", 0, VALUE_FOLDER, "DIR", help, .repeats = false}
#define PID_OPTION(help) {"pid", 'p', VALUE_NUMBER, "PID", help, .least = 1, .most = INT32_MAX}
#define ROUNDS_OPTION(help) {"rounds", 'n', VALUE_NUMBER, "N", help, .least = 1, .most = 10000}
#define LIMIT_OPTION(help) {"limit", 'n', VALUE_NUMBER, "ROWS", help, .most = UINT32_MAX}
// clang-format on

typedef struct {
    const Option *option;
    const char *text;
    uint64_t number;
} Setting;

typedef struct CommandSpec CommandSpec;

// One use of a command.
typedef struct {
    const CommandSpec *const *commands, *const *front_ends;  // all that there are, then NULL
    const CommandSpec *spec;                                 // NULL until it is known
    VEC(Setting) settings;                                   // in the order given
    VEC(const char *) operands;
    char *const *argv;  // the COMMAND to run, or NULL
    Console console;
    int status;  // to exit with; after an error, 0 stands for 1
} Call;

struct CommandSpec {
    const char *name;  // one word, or two such as "profile show"
    const char *summary;
    const char *operands;  // as in the usage line
    size_t least_operands, most_operands;
    bool takes_command;  // ends with "-- COMMAND..."
    bool command_is_optional;
    const char *description;
    const char *example;
    const Option *const *options;  // ends with NULL; --quiet and --help go without saying
    // For a front end, which is a program of its own name and finds its words in the call's `argv`.
    void (*list_own_options)(OptionList *options);
    Error *(*run)(Call *call);
};

extern const CommandSpec adopt_command, drop_command, refresh_command, status_command,
    annotate_command, apply_command, bisect_command, compare_command, completion_command,
    doctor_command, events_command, export_command, fdpr_command, fdprpro_command, image_command,
    inspect_command, instrument_command, manual_command, optimize_command, pipeline_command,
    profile_merge_command, profile_reset_command, profile_show_command, record_command,
    report_command, restore_command, run_command, stat_command, trace_command, tune_command,
    view_command;

extern const Option option_help, option_quiet, option_json, option_mirror, option_duet;

// All that the command accepts.
OptionList command_options(const CommandSpec *spec);
// With their dashes. The caller frees them.
StringVec option_spellings(const Option *option);
// Such as "hone tune" or "fdpr". The caller frees it.
char *command_title(const CommandSpec *spec);

// NULL if the option was not given.
const Setting *call_setting(const Call *call, const Option *option);
const char *call_text(const Call *call, const Option *option, const char *otherwise);
uint64_t call_number(const Call *call, const Option *option, uint64_t otherwise);
// Adds a copy of each value of an option that repeats.
void call_texts(const Call *call, const Option *option, StringVec *texts);

static inline bool call_has(const Call *call, const Option *option)
{
    return call_setting(call, option) != NULL;
}

// As check_output. The inputs are all the other files that the call names.
Error *check_call_output(const Call *call, const char *path, FileKind kind);

// Sets the exit status to 2, and points to the help.
__attribute__((returns_nonnull)) Error *usage_error(Call *call, const char *format, ...)
    PRINTF_LIKE(2, 3);
