// Man pages, made from the tables.
#include "cli/help/help.h"
#include "os/folder.h"
#include "rewrite/passes/switches.h"

// An empty line starts a paragraph.
static void write_roff(Buffer *out, const char *text)
{
    for (; *text; text++) {
        if (out->count && VEC_LAST(out) == '\n' && strchr(".'\n", *text))
            buffer_format(out, *text == '\n' ? ".PP" : "\\&");
        if (*text == '-')
            buffer_format(out, "\\-");
        else if (*text == '\\')
            buffer_format(out, "\\e");
        else if (*text == '\'')
            buffer_format(out, "\\(aq");
        else
            VEC_PUSH(out, (uint8_t)*text);
    }
}

static void write_section(Buffer *out, const char *requests, const char *text)
{
    buffer_format(out, "%s\n", requests);
    write_roff(out, text);
    VEC_PUSH(out, '\n');
}

static void write_item(Buffer *out, const char *term, const char *text)
{
    buffer_format(out, ".TP\n\\fB");
    write_roff(out, term);
    write_section(out, "\\fR", text);
}

// Such as "hone-profile-show". The caller frees it.
static char *page_name(const CommandSpec *spec)
{
    char *name = command_title(spec);
    for (char *space; (space = strchr(name, ' '));)
        *space = '-';
    return name;
}

static void write_head(Buffer *out, const char *name, const char *summary, const char *usage)
{
    buffer_format(out, ".TH %s 1 \"\" \"hone " HONE_VERSION "\" \"User Commands\"\n.nh\n.ad l\n",
                  name);
    char *line = xformat("%s - %s", name, summary);
    write_section(out, ".SH NAME", line);
    write_section(out, ".SH SYNOPSIS", usage);
    free(line);
}

static void write_example(Buffer *out, const char *lines)
{
    write_section(out, ".SH EXAMPLE\n.nf", lines);
    buffer_format(out, ".fi\n");
}

static void write_options(Buffer *out, const CommandSpec *spec)
{
    buffer_format(out, ".SH OPTIONS\n");
    OptionList options = command_options(spec);
    VEC_EACH (option, &options) {
        char *term = option_term(*option);
        char *text = option_text(*option);
        write_item(out, term, text);
        free(text);
        free(term);
    }
    VEC_FREE(&options);
}

static void write_passes(Buffer *out)
{
    write_section(out, ".SH PASSES", "Each with the level that turns it on.");
#define X(name, key, level, text) \
    write_item(out, key, (level) == ON_REQUEST ? text " (none)" : text " (-O" #level ")");
    PASSES(X)
#undef X
}

static Error *save_page(const char *folder, const char *name, Buffer *page)
{
    char *path = xformat("%s/%s.1", folder, name);
    Error *error = file_write(path, FILE_MAN_PAGE, page->items, page->count, file_default_mode());
    free(path);
    VEC_FREE(page);
    return error;
}

static Error *save_command_page(const char *folder, const CommandSpec *spec)
{
    Buffer page = {0};
    char *name = page_name(spec);
    char *usage = command_usage(spec);
    write_head(&page, name, spec->summary, usage);
    write_section(&page, ".SH DESCRIPTION", spec->description);
    write_options(&page, spec);
    if (takes_passes(spec))
        write_passes(&page);
    write_example(&page, spec->example);
    write_section(&page, ".SH SEE ALSO", "hone(1)");
    Error *error = save_page(folder, name, &page);
    free(usage);
    free(name);
    return error;
}

static void write_references(Buffer *out, const char *heading, const CommandSpec *const *specs)
{
    buffer_format(out, ".SH %s\n", heading);
    for (; *specs; specs++) {
        char *name = page_name(*specs);
        char *term = xformat("%s(1)", name);
        write_item(out, term, (*specs)->summary);
        free(term);
        free(name);
    }
}

static Error *save_overview(const Call *call, const char *folder)
{
    Buffer page = {0};
    write_head(&page, "hone", "make Linux programs faster without their source code", HONE_USAGE);
    write_section(&page, ".SH DESCRIPTION",
                  "hone is a post-link optimizer. It counts what an executable or library does on "
                  "typical work, and writes a faster copy. "
                  "The file may be stripped, and needs no special linking.\n\n"
                  "Results go to standard output, and notes and errors to standard error. NO_COLOR "
                  "turns colour off.");
    write_references(&page, "COMMANDS", call->commands);
    write_section(&page, ".SH EXIT STATUS", "0 when done, 1 on failure, 2 for wrong usage.");
    write_example(&page, call->commands[0]->example);
    write_references(&page, "SEE ALSO", call->front_ends);
    return save_page(folder, "hone", &page);
}

static Error *run(Call *call)
{
    const char *folder = call->operands.items[0];
    if (!*folder)
        return usage_error(call, "the folder's name is empty");
    TRY(folder_make(folder));
    for (const CommandSpec *const *spec = call->commands; *spec; spec++)
        TRY(save_command_page(folder, *spec));
    for (const CommandSpec *const *spec = call->front_ends; *spec; spec++)
        TRY(save_command_page(folder, *spec));
    return save_overview(call, folder);
}

const CommandSpec manual_command = {
    .name = "manual",
    .summary = "write the man pages",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Writes a man page for hone, for each of its commands, and for fdpr and fdprpro to DIR.",
    .example = "hone manual ~/.local/share/man/man1",
    .options = (const Option *const[]){NULL},
    .run = run,
};
