// Lets a command write under the current folder and those for temporary files, while nothing
// there changes for anyone else. What it writes stays in memory, and goes when it ends.
#pragma once

#include "base/error.h"

// For this process, which must have one thread, and its children. There is no way back, even after
// an error.
Error *discard_writes(void);
// Whether that holds for the file, which must exist.
bool would_be_discarded(const char *path);
