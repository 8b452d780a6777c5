#include "cli/help/help.h"

#include "cli/parse.h"
#include "rewrite/passes/switches.h"

enum {
    WIDTH = 80,
    HELP_COLUMN = 26,
};

// Fills lines with the words of `text`, starting at `indent`, where the first line already stands.
static void write_wrapped(Buffer *out, const char *text, size_t indent)
{
    size_t column = indent;
    while (*text) {
        size_t length = strcspn(text, " \n");
        if (column > indent && column + 1 + length > WIDTH) {
            buffer_format(out, "\n%*s", (int)indent, "");
            column = indent;
        }
        size_t space = column > indent;
        buffer_fill(out, ' ', space);
        buffer_bytes(out, text, length);
        column += space + length;
        text += length;
        if (*text == '\n') {
            VEC_PUSH(out, '\n');
            column = indent;
        }
        text += *text != '\0';
    }
    VEC_PUSH(out, '\n');
}

static void write_entry(Buffer *out, const char *term, const char *text)
{
    if (strlen(term) > HELP_COLUMN - 4) {
        size_t indent = 2 + strspn(term, " ");
        buffer_fill(out, ' ', indent);
        write_wrapped(out, term + indent - 2, indent);
        buffer_fill(out, ' ', HELP_COLUMN);
    } else {
        buffer_format(out, "  %-*s", HELP_COLUMN - 2, term);
    }
    write_wrapped(out, text, HELP_COLUMN);
}

static void write_example(Buffer *out, const char *lines)
{
    buffer_format(out, "\nExample:\n");
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        buffer_format(out, "  %.*s\n", length, lines);
        lines += length + (lines[length] != '\0');
    }
}

void write_overview(Buffer *out, const Call *call, const char *group)
{
    buffer_format(out, "hone makes Linux programs faster without their source code.\n\n"
                       "Usage: " HONE_USAGE "\n\nCommands:\n");
    const CommandSpec *first = NULL;
    for (const CommandSpec *const *spec = call->commands; *spec; spec++) {
        if (group && !is_in_group(*spec, group))
            continue;
        write_entry(out, (*spec)->name, (*spec)->summary);
        first = first ? first : *spec;
    }
    if (first)
        write_example(out, first->example);
    buffer_format(out,
                  "\n'hone COMMAND --help' describes a command; 'hone --version' this release.\n");
}

char *option_term(const Option *option)
{
    Buffer term = {0};
    StringVec spellings = option_spellings(option);
    VEC_EACH (spelling, &spellings)
        buffer_format(&term, "%s%s", term.count ? ", " : "", *spelling);
    string_vec_free(&spellings);
    if (option->value)
        buffer_format(&term, " %s", option->value);
    return buffer_text(&term);
}

char *option_text(const Option *option)
{
    return xformat("%s%s", option->help, option->repeats && option->value ? "; repeats" : "");
}

static void write_option(Buffer *out, const Option *option)
{
    char *term = option_term(option);
    char *aligned = xformat("%s%s", term[1] == '-' ? "    " : "", term);
    char *text = option_text(option);
    write_entry(out, aligned, text);
    free(text);
    free(aligned);
    free(term);
}

static void write_passes(Buffer *out)
{
    buffer_format(out, "\nPasses, with the level that turns each on:\n");
#define X(name, key, level, text) \
    write_entry(out, key, (level) == ON_REQUEST ? text " (none)" : text " (-O" #level ")");
    PASSES(X)
#undef X
}

bool takes_passes(const CommandSpec *spec)
{
    OptionList options = command_options(spec);
    bool found = false;
    VEC_EACH (option, &options)
        found |= (*option)->kind == VALUE_PASSES;
    VEC_FREE(&options);
    return found;
}

char *command_usage(const CommandSpec *spec)
{
    char *title = command_title(spec);
    char *usage = xformat("%s [OPTION]...%s%s%s", title, *spec->operands ? " " : "", spec->operands,
                          spec->command_is_optional ? " [-- COMMAND...]"
                          : spec->takes_command     ? " -- COMMAND..."
                                                    : "");
    free(title);
    return usage;
}

void write_help(Buffer *out, const CommandSpec *spec)
{
    char *usage = command_usage(spec);
    buffer_format(out, "Usage: %s\n\n", usage);
    free(usage);
    write_wrapped(out, spec->description, 0);
    buffer_format(out, "\nOptions:\n");
    OptionList options = command_options(spec);
    VEC_EACH (option, &options)
        write_option(out, *option);
    VEC_FREE(&options);
    if (takes_passes(spec))
        write_passes(out);
    write_example(out, spec->example);
}

void write_pass_keys(Buffer *out)
{
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        buffer_format(out, "%s%s", pass ? " " : "", pass_key(pass));
}
