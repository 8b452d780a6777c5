// A stand-in for sampling where the kernel forbids it. /proc shows which processes are running and
// which files they have mapped, though not which of those files they are in.
#pragma once

#include "tune/survey/modules.h"

#include <sys/types.h>

// Takes one sample for each running thread of `root` and its descendants, and counts it for every
// file of that thread's process.
void glance_at_family(pid_t root, Modules *modules);
