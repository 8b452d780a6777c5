// Files of function patterns, as editors on any system save them.
#pragma once

#include "base/error.h"
#include "base/vec.h"

// One pattern a line. Blank lines and comments are passed over.
Error *read_pattern_file(const char *path, StringVec *patterns);
