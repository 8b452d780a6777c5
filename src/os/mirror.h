// Standing in without a namespace. The mirror repeats the folders that lead to each original, holds
// the copy in the original's place, and has a symbolic link for everything else. So a program that
// runs from it finds its helpers and data by relative paths as before, and finds the copies among
// them. What is opened by absolute path is not reached.
#pragma once

#include "base/error.h"
#include "os/stand_in.h"

// Fills the new folder `root`. The program that `command` names is mirrored too.
Error *mirror_build(const char *root, const StandIns *files, const char *command);

// Points PATH and LD_LIBRARY_PATH into the mirror. Returns the path there of the program `name`, or
// NULL; the caller frees it. `name` is on the heap, and may be replaced by a better argv[0].
char *mirror_enter(const char *root, const StandIns *files, char **name);
