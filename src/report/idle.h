// A pool of threads with nothing to do would be most of a wall-clock recording. So where many
// threads spend nearly all their time waiting at one place, one of them stands for all there.
#pragma once

#include "recording/recording.h"

// Gives each thread the stack at which its waits are to be left out, or NONE. Returns how many have
// one.
size_t find_idle_pools(const Recording *recording, U32Vec *stacks);
