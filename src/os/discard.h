// Lets a command write under the current folder and those for temporary files, while nothing
// there changes for anyone else. What it writes stays in memory, and goes when it ends.
#pragma once

#include "base/error.h"
#include "base/vec.h"

// For this process, which must have one thread, and its children. There is no way back, even after
// an error.
Error *discard_writes(void);
// The real paths of the folders that it would cover. The caller frees them.
StringVec find_discarded_folders(void);
// Whether the file, which must exist, lies in one of those.
bool would_be_discarded(const char *path, const StringVec *folders);
