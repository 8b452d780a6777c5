// Reads folded stacks, the text that flame graphs are made from: on each line the functions from
// the root inward with semicolons between, then a space and a count.
#pragma once

#include "base/cursor.h"
#include "recording/recording.h"

// Adds to an empty recording, and leaves it to be finished.
Error *folded_read(const char *path, Cursor bytes, Recording *recording);
