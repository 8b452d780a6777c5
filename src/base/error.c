#include "base/error.h"

#include <errno.h>

static Error *error_from_text(char *message)
{
    // File names and symbols may hold anything, and an error is one line.
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    Error *error = xcalloc(1, sizeof *error);
    error->message = message;
    return error;
}

static Error *error_joined(char *context, const char *cause)
{
    Error *error = error_from_text(xformat("%s: %s", context, cause));
    free(context);
    return error;
}

Error *error_new(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Error *error = error_from_text(xvformat(format, args));
    va_end(args);
    return error;
}

Error *error_from_errno(const char *format, ...)
{
    const char *cause = strerror(errno);
    va_list args;
    va_start(args, format);
    Error *error = error_joined(xvformat(format, args), cause);
    va_end(args);
    return error;
}

Error *error_prefix(Error *error, const char *format, ...)
{
    if (!error)
        return NULL;
    va_list args;
    va_start(args, format);
    Error *longer = error_joined(xvformat(format, args), error->message);
    va_end(args);
    error_destroy(error);
    return longer;
}

void error_destroy(Error *error)
{
    if (error)
        free(error->message);
    free(error);
}

Error *error_first(Error *first, Error *second)
{
    if (!first)
        return second;
    error_destroy(second);
    return first;
}
