// Errors are values: a function that can fail returns NULL, or an Error that the caller owns.
#pragma once

#include "base/memory.h"

typedef struct {
    char *message;  // one line: the file, the cause, what to do
} Error;

__attribute__((returns_nonnull)) Error *error_new(const char *format, ...) PRINTF_LIKE(1, 2);
// The message, then ": " and the text of errno.
__attribute__((returns_nonnull)) Error *error_from_errno(const char *format, ...) PRINTF_LIKE(1, 2);
// Puts "context: " before the message. Passes NULL through.
Error *error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
// The first that is not NULL. Releases the other.
Error *error_first(Error *first, Error *second);
void error_destroy(Error *error);

#define TRY(call) \
    do { \
        Error *try_error = (call); \
        if (try_error) \
            return try_error; \
    } while (0)
