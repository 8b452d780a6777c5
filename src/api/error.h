// Errors as the API gives them, and as the rest of hone has them.
#pragma once

#include "base/error.h"
#include "hone/hone.h"

__attribute__((returns_nonnull)) HoneError *api_error(HoneErrorCode code, const char *format, ...)
    PRINTF_LIKE(2, 3);

// Both release their argument, and pass NULL through.
HoneError *error_to_api(HoneErrorCode code, Error *error);
Error *error_from_api(HoneError *error);

// Releases the error, and says whether there was none.
static inline bool succeeded(HoneError *error)
{
    if (!error)
        return true;
    hone_error_free(error);
    return false;
}

#define API_TRY(call) \
    do { \
        HoneError *try_error = (call); \
        if (try_error) \
            return try_error; \
    } while (0)
