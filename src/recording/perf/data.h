// Reads what `perf record` wrote, to a file or a pipe, compressed or not.
#pragma once

#include "base/cursor.h"
#include "recording/recording.h"

// Adds to an empty recording, and leaves it to be finished. `written` is when the file was, in
// nanoseconds since 1970, or 0 if that is not known.
Error *perf_data_read(const char *path, Cursor bytes, uint64_t written, Recording *recording);
