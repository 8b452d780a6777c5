#include "cli/help/completion.h"

#include "cli/help/help.h"

// It drops each word of the command's name in turn, until _hone_options knows the name.
static const char engine[] = "local name=$service known\n"
                             "local -i at=${words[(i)--]}\n"
                             "local -a specs next\n"
                             "[[ $service == hone ]] || at=${words[(i)-x]}\n"
                             "if ((at < CURRENT)); then\n"
                             "    shift $at words\n"
                             "    ((CURRENT -= at))\n"
                             "    _normal\n"
                             "    return\n"
                             "fi\n"
                             "while ! _hone_options $name && ((CURRENT > 2)); do\n"
                             "    shift words\n"
                             "    ((CURRENT--))\n"
                             "    [[ $words[1] == (-*|help) ]] || name+=\" $words[1]\"\n"
                             "done\n"
                             "if (($#specs)); then\n"
                             "    _arguments $specs '*:file:_files'\n"
                             "    return\n"
                             "fi\n"
                             "for known in ${(M)known_commands:#\"$name \"*}; do\n"
                             "    known=${known#\"$name \"}\n"
                             "    [[ ${known%%:*} == *' '* ]] && known=${known%% *}\n"
                             "    next+=($known)\n"
                             "done\n"
                             "_describe command next\n";

// Within single quotes, with a backslash before each of `special`.
static void write_escaped(Buffer *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            buffer_format(out, "'\\''");
        else
            buffer_format(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void write_value(Buffer *out, const Option *option)
{
    VEC_PUSH(out, ':');
    write_escaped(out, option->value, ":\\");
    VEC_PUSH(out, ':');
    if (option->kind == VALUE_PASSES) {
        buffer_format(out, "_values -s , pass ");
        write_pass_keys(out);
    } else if (option->kind == VALUE_FILE || option->kind == VALUE_FOLDER) {
        buffer_format(out, "_files%s", option->kind == VALUE_FOLDER ? " -/" : "");
    } else {
        VEC_PUSH(out, ' ');
    }
}

static void write_spelling(Buffer *out, const Option *option, const char *spelling)
{
    const char *joint = spelling[1] == '-' ? "=" : option->letter ? "+" : "";
    buffer_format(out, "        '%s%s%s[", option->repeats ? "*" : "", spelling,
                  option->value ? joint : "");
    write_escaped(out, option->help, "[]:\\");
    VEC_PUSH(out, ']');
    if (option->value)
        write_value(out, option);
    buffer_format(out, "'\n");
}

static void write_cases(Buffer *out, const CommandSpec *const *specs)
{
    for (; *specs; specs++) {
        char *title = command_title(*specs);
        buffer_format(out, "    '%s') specs=(\n", title);
        OptionList options = command_options(*specs);
        VEC_EACH (option, &options) {
            StringVec spellings = option_spellings(*option);
            VEC_EACH (spelling, &spellings)
                write_spelling(out, *option, *spelling);
            string_vec_free(&spellings);
        }
        buffer_format(out, "    ) ;;\n");
        VEC_FREE(&options);
        free(title);
    }
}

void write_zsh_completion(Buffer *out, const Call *call)
{
    buffer_format(out, "#compdef hone");
    for (const CommandSpec *const *spec = call->front_ends; *spec; spec++)
        buffer_format(out, " %s", (*spec)->name);
    buffer_format(out, "\n# Written by 'hone completion zsh'.\n\nlocal -a known_commands=(\n");
    for (const CommandSpec *const *spec = call->commands; *spec; spec++) {
        buffer_format(out, "    'hone %s:", (*spec)->name);
        write_escaped(out, (*spec)->summary, "");
        buffer_format(out, "'\n");
    }
    buffer_format(out, ")\n\n_hone_options() {\n    case $1 in\n");
    write_cases(out, call->commands);
    write_cases(out, call->front_ends);
    buffer_format(out, "    *) return 1 ;;\n    esac\n}\n\n%s", engine);
}
