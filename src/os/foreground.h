// Running a command as if this process were not there, for when it cannot simply be executed.
#pragma once

#include "os/child.h"

// The command keeps this process's terminal and gets its signals. `status` is as a shell gives it.
Error *run_in_foreground(const Command *command, int *status);
