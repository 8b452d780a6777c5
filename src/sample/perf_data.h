// Reads what `perf record` wrote, to a file or a pipe, compressed or not.
#pragma once

#include "base/cursor.h"
#include "sample/recording.h"

// Adds to an empty recording, and leaves it to be finished.
Error *perf_data_read(const char *path, Cursor bytes, Recording *recording);
