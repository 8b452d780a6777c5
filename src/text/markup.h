// Text inside XML and HTML.
#pragma once

#include "base/buffer.h"

// Safe between tags and in a quoted attribute. What XML cannot hold becomes '?'.
void write_markup_text(Buffer *out, const char *text);
