#include "cli/console.h"

#include "text/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
#define RED "\033[1;31m"
#define YELLOW "\033[33m"
#define PLAIN "\033[0m"

Error *console_start_log(Console *console, const char *path)
{
    TRY(new_file_open(path, FILE_LOG, file_default_mode(), &console->log));
    console->log_only = console->quiet;
    console->quiet = false;
    return NULL;
}

static void clear_step(Console *console)
{
    if (console->step_shown)
        fputs(CLEAR_LINE, stderr);
    console->step_shown = false;
}

static char *printable(const char *text)
{
    Buffer line = {0};
    write_printable(&line, text);
    return buffer_text(&line);
}

// A line that wraps could not be replaced by the next.
static void show_step(Console *console, const char *text)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    char *line = printable(text);
    size_t length = MIN(strlen(line), size.ws_col > 10 ? size.ws_col - 10U : 70U);
    while ((line[length] & 0xc0) == 0x80)
        length--;
    fprintf(stderr, CLEAR_LINE "%s: %.*s...", console->name, (int)length, line);
    console->step_shown = true;
    free(line);
}

static void show_message(Console *console, bool is_note, const char *text)
{
    clear_step(console);
    char *line = printable(text);
    const char *label = is_note ? ": note:" : ":";
    const char *colour = is_note ? YELLOW : RED;
    if (console->log.path)
        buffer_format(&console->logged, "%s%s %s\n", console->name, label, line);
    if (!is_note || !console->log_only)
        fprintf(stderr, "%s%s%s%s %s\n", console->colour ? colour : "", console->name, label,
                console->colour ? PLAIN : "", line);
    free(line);
}

static void tell(void *context, ProgressKind kind, const char *text)
{
    Console *console = context;
    if (console->quiet)
        return;
    if (kind == PROGRESS_NOTE && !console->no_notes)
        show_message(console, true, text);
    if (kind == PROGRESS_STEP && console->terminal && !console->log_only)
        show_step(console, text);
}

static Error *drain(void *console)
{
    return console_flush(console);
}

void console_init(Console *console)
{
    const char *term = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    *console = (Console){.terminal = isatty(STDERR_FILENO) && !(term && strcmp(term, "dumb") == 0)};
    console->colour = console->terminal && !(no_colour && *no_colour);
    console->name = "hone";
    console->log.fd = -1;
    console->outlet = (Outlet){&console->out, drain, console};
    console->progress = (Progress){tell, console};
}

void console_error(Console *console, const Error *error)
{
    show_message(console, false, error->message);
}

Error *console_flush(Console *console)
{
    clear_step(console);
    size_t size = console->out.count;
    console->out.count = 0;
    if (console->log.path)
        buffer_bytes(&console->logged, console->out.items, size);
    if (!console->log_only && size &&
        (fwrite(console->out.items, 1, size, stdout) != size || fflush(stdout) != 0))
        return error_from_errno("cannot write to standard output");
    return NULL;
}

Error *console_end_log(Console *console)
{
    if (console->log.fd < 0)
        return NULL;
    TRY(new_file_write(&console->log, console->logged.items, console->logged.count));
    return new_file_commit(&console->log);
}

void console_deinit(Console *console)
{
    new_file_close(&console->log);
    VEC_FREE(&console->logged);
    VEC_FREE(&console->out);
}
