// Which files a command will load, as far as that shows before it runs.
#pragma once

#include "base/vec.h"

// The executable that runs for `name`: for a script, its interpreter. NULL if there is none. The
// caller frees it.
char *find_executable(const char *name);
// The path of its dynamic loader, or NULL for a static program. The caller frees it.
char *find_loader(const char *executable);
// Adds the libraries that the loader would load at its start, by the paths that it would use.
void list_libraries(const char *executable, StringVec *libraries);
