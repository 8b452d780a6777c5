#include "base/progress.h"

static void tell(const Progress *progress, ProgressKind kind, char *text)
{
    progress->tell(progress->context, kind, text);
    free(text);
}

void progress_step(const Progress *progress, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    tell(progress, PROGRESS_STEP, xvformat(format, args));
    va_end(args);
}

void progress_note(const Progress *progress, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    tell(progress, PROGRESS_NOTE, xvformat(format, args));
    va_end(args);
}
