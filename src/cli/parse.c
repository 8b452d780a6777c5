#include "cli/parse.h"

#include "cli/suggest.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

bool is_in_group(const CommandSpec *spec, const char *group)
{
    return starts_with(spec->name, group) && spec->name[strlen(group)] == ' ';
}

bool is_command_group(const Call *call, const char *word)
{
    for (const CommandSpec *const *spec = call->commands; *spec; spec++)
        if (is_in_group(*spec, word))
            return true;
    return false;
}

static Error *unknown_command(Call *call, const char *name, const char *next)
{
    char *both = xformat("%s %s", name, next ? next : "");
    Guess guess = {.typed = name};
    Guess longer = {.typed = both};
    for (const CommandSpec *const *spec = call->commands; *spec; spec++) {
        guess_consider(&guess, (*spec)->name);
        if (strchr((*spec)->name, ' '))
            guess_consider(&longer, (*spec)->name);
    }
    char *hint = guess_text(longer.best ? &longer : &guess, "");
    Error *error = usage_error(call, "unknown command '%s'%s", name, hint);
    free(hint);
    free(both);
    return error;
}

Error *parse_command_name(Call *call, char *const **words)
{
    char *const *word = *words;
    bool two = is_command_group(call, word[0]);
    if (two && !word[1])
        return usage_error(call, "'%s' is only the first word of a command", word[0]);
    char *name = two ? xformat("%s %s", word[0], word[1]) : xstrdup(word[0]);
    *words += two ? 2 : 1;
    for (const CommandSpec *const *spec = call->commands; *spec; spec++)
        if (strcmp((*spec)->name, name) == 0)
            call->spec = *spec;
    Error *error = call->spec ? NULL : unknown_command(call, name, **words);
    free(name);
    return error;
}

typedef struct {
    Call *call;
    OptionList options;
    char *const *next;
} Parser;

static Error *read_number(Call *call, Setting *setting)
{
    const Option *option = setting->option;
    char *end = NULL;
    errno = 0;
    setting->number = strtoull(setting->text, &end, 10);
    if (!isdigit((uint8_t)setting->text[0]) || *end || errno || setting->number < option->least ||
        setting->number > option->most)
        return usage_error(call, "--%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                           option->name, option->least, option->most, setting->text);
    return NULL;
}

// `attached` is the value if it was part of the option's own word.
static Error *add_setting(Parser *parser, const Option *option, const char *attached)
{
    Call *call = parser->call;
    Setting setting = {.option = option, .text = attached};
    if (!option->repeats && call_has(call, option))
        return usage_error(call, "--%s is given twice", option->name);
    if (option->kind == VALUE_NONE && attached)
        return usage_error(call, "--%s takes no value", option->name);
    if (option->kind != VALUE_NONE) {
        if (!attached && *parser->next && strcmp(*parser->next, "--") != 0)
            setting.text = *parser->next++;
        if (!setting.text || !*setting.text)
            return usage_error(call, "--%s needs a value, %s", option->name, option->value);
        if (option->kind == VALUE_NUMBER)
            TRY(read_number(call, &setting));
    }
    VEC_PUSH(&call->settings, setting);
    return NULL;
}

static Error *unknown_option(Parser *parser, const char *dashes, const char *name)
{
    Guess guess = {.typed = name};
    VEC_EACH (option, &parser->options)
        guess_consider(&guess, (*option)->name);
    char *hint = guess_text(&guess, "--");
    Error *error = usage_error(parser->call, "unknown option '%s%s'%s", dashes, name, hint);
    free(hint);
    return error;
}

static Error *parse_long(Parser *parser, const char *word)
{
    int length = (int)strcspn(word, "=");
    char *name = xformat("%.*s", length, word);
    const Option *found = NULL;
    VEC_EACH (option, &parser->options)
        if (strcmp((*option)->name, name) == 0)
            found = *option;
    Error *error = found ? add_setting(parser, found, word[length] ? word + length + 1 : NULL)
                         : unknown_option(parser, "--", name);
    free(name);
    return error;
}

static Error *parse_letters(Parser *parser, const char *word)
{
    for (const char *letter = word; *letter; letter++) {
        const Option *found = NULL;
        VEC_EACH (option, &parser->options)
            if ((*option)->letter == *letter)
                found = *option;
        if (!found)
            return unknown_option(parser, "-", word);
        if (found->kind != VALUE_NONE)
            return add_setting(parser, found, letter[1] ? letter + 1 : NULL);
        TRY(add_setting(parser, found, NULL));
    }
    return NULL;
}

// COMMAND starts after "--", or else at the first word that cannot be an operand.
static Error *parse_words(Parser *parser)
{
    Call *call = parser->call;
    bool options_over = false;
    while (*parser->next && !call->argv && !call_has(call, &option_help)) {
        const char *word = *parser->next++;
        bool is_option = !options_over && word[0] == '-' && word[1];
        if (is_option && strcmp(word, "--") == 0) {
            options_over = true;
            call->argv = call->spec->takes_command ? parser->next : NULL;
        } else if (is_option) {
            TRY(word[1] == '-' ? parse_long(parser, word + 2) : parse_letters(parser, word + 1));
        } else if (call->settings.count && VEC_LAST(&call->settings).option->takes_several) {
            Setting more = {VEC_LAST(&call->settings).option, .text = word};
            VEC_PUSH(&call->settings, more);
        } else if (call->operands.count < call->spec->most_operands) {
            VEC_PUSH(&call->operands, word);
        } else if (call->spec->takes_command) {
            call->argv = parser->next - 1;
        } else {
            return usage_error(call, "unexpected argument '%s'", word);
        }
    }
    return NULL;
}

Error *parse_arguments(Call *call, char *const *words)
{
    const CommandSpec *spec = call->spec;
    Parser parser = {.call = call, .options = command_options(spec), .next = words};
    Error *error = parse_words(&parser);
    VEC_FREE(&parser.options);
    if (error || call_has(call, &option_help))
        return error;
    if (call->operands.count < spec->least_operands)
        return usage_error(call, "%s needs %s", spec->name, spec->operands);
    if (call->argv && !call->argv[0])
        call->argv = NULL;
    if (spec->takes_command && !spec->command_is_optional && !call->argv)
        return usage_error(call, "%s needs a command to run, after '--'", spec->name);
    return NULL;
}
