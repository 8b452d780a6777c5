#include "cli/command.h"

const Option option_help = {
    .name = "help",
    .letter = 'h',
    .help = "show this help",
    .repeats = true,
};
const Option option_quiet = {
    .name = "quiet",
    .letter = 'q',
    .help = "print no progress, notes or summary",
    .repeats = true,
};
const Option option_json = {
    .name = "json",
    .help = "print the result as JSON",
};
const Option option_mirror = {
    .name = "mirror",
    .help = "use a mirrored tree, not a mount namespace",
};
const Option option_duet = {
    .name = "duet",
    .help = "time both at once on one core, by CPU time",
};

OptionList command_options(const CommandSpec *spec)
{
    OptionList options = {0};
    if (spec->list_own_options) {
        spec->list_own_options(&options);
        return options;
    }
    for (const Option *const *option = spec->options; *option; option++)
        VEC_PUSH(&options, *option);
    VEC_PUSH(&options, &option_quiet);
    VEC_PUSH(&options, &option_help);
    return options;
}

StringVec option_spellings(const Option *option)
{
    StringVec spellings = {0};
    if (option->letter)
        VEC_PUSH(&spellings, xformat("-%c", option->letter));
    if (option->name)
        VEC_PUSH(&spellings, xformat("--%s", option->name));
    if (option->spellings)
        split_words(option->spellings, &spellings);
    return spellings;
}

char *command_title(const CommandSpec *spec)
{
    return xformat("%s%s", spec->list_own_options ? "" : "hone ", spec->name);
}

const Setting *call_setting(const Call *call, const Option *option)
{
    VEC_EACH (setting, &call->settings)
        if (setting->option == option)
            return setting;
    return NULL;
}

const char *call_text(const Call *call, const Option *option, const char *otherwise)
{
    const Setting *setting = call_setting(call, option);
    return setting ? setting->text : otherwise;
}

uint64_t call_number(const Call *call, const Option *option, uint64_t otherwise)
{
    const Setting *setting = call_setting(call, option);
    return setting ? setting->number : otherwise;
}

void call_texts(const Call *call, const Option *option, StringVec *texts)
{
    VEC_EACH (setting, &call->settings)
        if (setting->option == option)
            VEC_PUSH(texts, xstrdup(setting->text));
}

Error *check_call_output(const Call *call, const char *path, FileKind kind)
{
    StringVec inputs = {0};
    VEC_EACH (operand, &call->operands)
        VEC_PUSH(&inputs, xstrdup(strcmp(*operand, "-") == 0 ? "/dev/stdin" : *operand));
    unsigned mentions = 0;  // the first is as the output
    VEC_EACH (setting, &call->settings)
        if (setting->option->kind == VALUE_FILE && (strcmp(setting->text, path) != 0 || mentions++))
            VEC_PUSH(&inputs, xstrdup(setting->text));
    Error *error = check_output(path, kind, &inputs);
    string_vec_free(&inputs);
    return error;
}

Error *usage_error(Call *call, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = xvformat(format, args);
    va_end(args);
    char *title = call->spec ? command_title(call->spec) : xstrdup("hone");
    Error *error = error_new("%s (see '%s --help')", text, title);
    free(title);
    free(text);
    call->status = 2;
    return error;
}
