// The one function that a user means.
#pragma once

#include "api/error.h"

// `text` is a pattern. One that chooses several is an error that lists them.
Error *choose_function(const HoneModule *module, const char *text, const HoneFunction **function);

// An error if the module has no code, or the debug file that the user named is of no use. One with
// only symbols will do.
Error *check_analysable(const HoneModule *module);
