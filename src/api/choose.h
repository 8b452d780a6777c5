// The one function that a user means.
#pragma once

#include "api/error.h"

// `text` is a name, or an address in hex after "0x". A name that several have is an error that
// lists them.
Error *choose_function(const HoneModule *module, const char *text, const HoneFunction **function);

// Hex digits, with or without "0x" before them.
bool parse_hex_address(const char *text, HoneFileAddress *address);

// An error if the module has no code, or the debug file that the user named is of no use. One with
// only symbols will do.
Error *check_analysable(const HoneModule *module);
