// The one function that a user means.
#pragma once

#include "api/error.h"

// `text` is a name, or an address in hex after "0x". A name that several have is an error that
// lists them.
Error *choose_function(const HoneModule *module, const char *text, const HoneFunction **function);

// Hex digits, with or without "0x" before them.
bool parse_hex_address(const char *text, HoneFileAddress *address);
