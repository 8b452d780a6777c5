// A process and its descendants, as /proc shows them.
#pragma once

#include "base/vec.h"

#include <sys/types.h>

typedef struct {
    pid_t pid, parent;  // the parent of the first is 0
} Relative;

typedef VEC(Relative) Family;

// Parents come before their children. Orphans are not found.
void family_list(pid_t root, Family *family);
void family_signal(const Family *family, int signal);
