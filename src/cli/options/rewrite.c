#include "cli/options/rewrite.h"

#include "base/pool.h"
#include "cli/options/patterns.h"
#include "cli/options/profile.h"
#include "cli/suggest.h"
#include "program/input.h"

#include <unistd.h>

const Option option_skip = {
    .name = "skip",
    .kind = VALUE_TEXT,
    .value = "PATTERN",
    .help = "leave these functions alone: a name, a glob or an address as 0x...",
    .repeats = true,
};
const Option option_skip_file = {
    .name = "skip-file",
    .kind = VALUE_FILE,
    .value = "FILE",
    .help = "the same, with one pattern a line",
    .repeats = true,
};
const Option option_only = {
    .name = "only",
    .kind = VALUE_TEXT,
    .value = "PATTERN",
    .help = "leave all other functions alone",
    .repeats = true,
};
const Option option_only_file = {
    .name = "only-file",
    .kind = VALUE_FILE,
    .value = "FILE",
    .help = "the same, with one pattern a line",
    .repeats = true,
};
const Option option_threads = {
    .name = "threads",
    .letter = 'j',
    .kind = VALUE_NUMBER,
    .value = "N",
    .help = "rewrite with N threads (default: one per core)",
    .least = 1,
    .most = POOL_MAX_WORKERS,
};
const Option option_no_debug_info = {
    .name = "no-debug-info",
    .help = "leave debug information out, rather than translate it",
};
const Option option_level = {
    .name = "level",
    .letter = 'O',
    .kind = VALUE_NUMBER,
    .value = "LEVEL",
    .help = "1: layout only; 2, the default: all safe passes; 3: also those that move function "
            "pointers",
    .least = 1,
    .most = 3,
};
const Option option_enable = {
    .name = "enable",
    .kind = VALUE_PASSES,
    .value = "PASS,...",
    .help = "turn passes on",
    .repeats = true,
};
const Option option_disable = {
    .name = "disable",
    .kind = VALUE_PASSES,
    .value = "PASS,...",
    .help = "turn passes off",
    .repeats = true,
};
const Option option_cpu = {
    .name = "cpu",
    .kind = VALUE_TEXT,
    .value = "NAME",
    .help = "optimize for this CPU (default: this machine's)",
};
const Option option_profiles = {
    .name = "profile",
    .letter = 'f',
    .kind = VALUE_FILE,
    .value = "FILE",
    .help = "use this profile or recording (default: IN.nprof, here or beside IN)",
    .repeats = true,
};
const Option option_stress = {
    .name = "stress",
    .kind = VALUE_NUMBER,
    .value = "SEED",
    .help = "test the rewriter: copy every function and shuffle its blocks; needs no profile",
    .most = UINT64_MAX,
};

const Option option_dump = {
    .name = "dump",
    .kind = VALUE_PASSES,
    .value = "PASS",
    .help = "print the copied functions as they are after this pass; --only chooses some",
};

Error *read_rewrite_options(Call *call, RewriteOptions *options)
{
    FunctionFilter *filter = &options->filter;
    options->threads = (unsigned)call_number(call, &option_threads, 0);
    options->progress = &call->console.progress;
    options->no_debug_info = call_has(call, &option_no_debug_info);
    call_texts(call, &option_skip, &filter->skip);
    call_texts(call, &option_only, &filter->only);
    VEC_EACH (setting, &call->settings) {
        if (setting->option == &option_skip_file)
            TRY(read_pattern_file(setting->text, &filter->skip));
        if (setting->option == &option_only_file)
            TRY(read_pattern_file(setting->text, &filter->only));
    }
    // An empty list would mean "all functions", the opposite of what was asked.
    if (call_has(call, &option_only_file) && !filter->only.count)
        return error_new("%s: names no function; list one pattern a line",
                         call_text(call, &option_only_file, ""));
    return NULL;
}

void rewrite_options_deinit(RewriteOptions *options)
{
    string_vec_free(&options->filter.skip);
    string_vec_free(&options->filter.only);
}

static Error *unknown_pass(Call *call, const char *key)
{
    Guess guess = {.typed = key};
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        guess_consider(&guess, pass_key(pass));
    char *hint = guess_text(&guess, "");
    Error *error = usage_error(call, "unknown pass '%s'%s", key, hint);
    free(hint);
    return error;
}

static Error *switch_passes(Call *call, const Setting *setting, PassSwitches *passes)
{
    char *list = xstrdup(setting->text);
    char *rest = list;
    Error *error = NULL;
    for (const char *key; !error && (key = strsep(&rest, ", "));) {
        Pass pass = pass_by_key(key);
        if (pass != PASS_COUNT)
            passes->on[pass] = setting->option == &option_enable;
        else if (*key)
            error = unknown_pass(call, key);
    }
    free(list);
    return error;
}

int read_level(const Call *call)
{
    return (int)call_number(call, &option_level, 2);
}

Error *read_optimize_options(Call *call, OptimizeOptions *options)
{
    options->passes = passes_at_level(read_level(call));
    VEC_EACH (setting, &call->settings)
        if (setting->option == &option_enable || setting->option == &option_disable)
            TRY(switch_passes(call, setting, &options->passes));
    options->dumps = call_has(call, &option_dump);
    options->dump_after = pass_by_key(call_text(call, &option_dump, ""));
    if (options->dumps && options->dump_after == PASS_COUNT)
        return unknown_pass(call, call_text(call, &option_dump, ""));
    options->cpu = call_text(call, &option_cpu, NULL);
    options->stress = call_has(call, &option_stress);
    options->seed = call_number(call, &option_stress, 0);
    call_texts(call, &option_profiles, &options->profiles);
    options->match_stale = call_has(call, &option_match_stale);
    if (options->stress && options->profiles.count)
        return usage_error(call, "--stress uses no profile; leave out --profile");
    return read_rewrite_options(call, &options->rewrite);
}

void optimize_options_deinit(OptimizeOptions *options)
{
    rewrite_options_deinit(&options->rewrite);
    string_vec_free(&options->profiles);
}

char *default_profile(const char *input, const char *output)
{
    return xformat("%.*s%s.nprof", (int)(path_name(output) - output), output, path_name(input));
}

Error *find_default_profile(OptimizeOptions *options)
{
    if (options->stress || options->profiles.count)
        return NULL;
    const char *input = options->rewrite.input;
    const char *const places[] = {path_name(input), input};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *path = xformat("%s.nprof", places[i]);
        if (access(path, F_OK) == 0) {
            VEC_PUSH(&options->profiles, path);
            return NULL;
        }
        free(path);
    }
    // A bad input is the better thing to hear of.
    TRY(check_rewritable(input));
    return error_new("%s.nprof: no such profile; run 'hone instrument' and train, or name one "
                     "with -f",
                     path_name(input));
}
