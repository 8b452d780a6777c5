// IBM FDPR's command lines. Its options are words with one dash, so they have a parser of their
// own.
#pragma once

#include "cli/command.h"
#include "rewrite/passes/switches.h"

enum {
    PHASE_INSTRUMENT = 1,
    PHASE_TRAIN = 2,
    PHASE_OPTIMIZE = 4,
};

typedef enum {
    ROLE_ACTION,
    ROLE_PHASES,  // those that `detail` lists by number
    ROLE_INSTRUMENT,
    ROLE_TRAIN,
    ROLE_COMMAND,
    ROLE_RESET,
    ROLE_PROGRAM,
    ROLE_OUTPUT,
    ROLE_PROFILE,
    ROLE_PROFILE_FOLDER,
    ROLE_IGNORED_FUNCTIONS,
    ROLE_LOG,
    ROLE_JOURNAL,
    ROLE_QUIET,
    ROLE_VERBOSE,
    ROLE_WARNINGS,
    ROLE_VERSION,
    ROLE_HELP,
    ROLE_LEVEL,         // hone's level, as `detail` gives it
    ROLE_PASSES,        // the keys in `detail`
    ROLE_EXTRA_PASSES,  // the same, but on top of the default level
    ROLE_ALIGN,
    ROLE_NEEDLESS,  // what it asks for holds anyway
    ROLE_IDLE,
} FdprRole;

typedef struct {
    Option option;
    FdprRole role;
    const char *detail;
} FdprOption;

extern const FdprOption fdpr_options[];
extern const size_t fdpr_option_count;
void list_fdpr_options(OptionList *options);

// Its texts are the command line's own.
typedef struct {
    unsigned phases;
    const char *program, *output, *instrumented, *profile, *profile_folder, *log, *journal;
    char *workload;        // of --train
    char *const *command;  // of -x
    bool reset, quiet, verbose, no_notices, version, help;
    PassSwitches passes;
    VEC(const char *) function_lists;
    VEC(const char *) idle_options;
} FdprRequest;

// Release `request` even after an error. Stops at --help or --version.
Error *parse_fdpr(Call *call, char *const *words, FdprRequest *request);
void fdpr_request_deinit(FdprRequest *request);

// Runs the workload, which must succeed.
Error *fdpr_train(const FdprRequest *request, const char *instrumented);
