#pragma once

#include "rewrite/emit/output.h"

// Appends the records of a .debug_frame, and more for the copies of the code that they describe.
// False if they are damaged.
bool extend_debug_frame(const Output *output, Cursor old, Buffer *out);
