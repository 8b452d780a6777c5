#include "api/error.h"

struct HoneError {
    HoneErrorCode code;
    Error *error;
};

HoneError *error_to_api(HoneErrorCode code, Error *error)
{
    if (!error)
        return NULL;
    HoneError *result = xcalloc(1, sizeof *result);
    *result = (HoneError){code, error};
    return result;
}

HoneError *api_error(HoneErrorCode code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *message = xvformat(format, args);
    va_end(args);
    HoneError *error = error_to_api(code, error_new("%s", message));
    free(message);
    return error;
}

Error *error_from_api(HoneError *error)
{
    Error *inner = error ? error->error : NULL;
    free(error);
    return inner;
}

HoneErrorCode hone_error_code(const HoneError *error)
{
    return error ? error->code : HONE_OK;
}

const char *hone_error_message(const HoneError *error)
{
    return error ? error->error->message : "no error";
}

void hone_error_free(HoneError *error)
{
    error_destroy(error_from_api(error));
}
