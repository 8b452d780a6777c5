// What a thread does not record itself: how long it has had a CPU, and its waits on futexes that no
// wrapper sees, such as those of GCC's OpenMP. /proc is asked for both every few milliseconds.
#pragma once

#include "trace/collect/follower.h"

// Does nothing unless a look is due. `threads` is how many there are to look at.
void look_at_thread(Draining *draining, Follower *follower, uint64_t now, size_t threads);
