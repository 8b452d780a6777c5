// Getting the original back from an instrumented or optimized file.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <sys/types.h>

// `mode` is the rewritten file's. Free `original` even after an error.
Error *read_original(const char *path, Buffer *original, mode_t *mode);
Error *restore_file(const char *input, const char *output);
