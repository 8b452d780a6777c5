// Getting the original back from an instrumented or optimized file.
#pragma once

#include "base/buffer.h"

#include <sys/types.h>

// `mode` is the rewritten file's. Free `original` even after an error.
Error *read_original(const char *path, Buffer *original, mode_t *mode);
// A program at `path` may give way to a form of `original` only if hone wrote it, or if it is that
// original, which can be restored.
Error *check_no_program_lost(const char *path, const uint8_t *original, size_t size);
Error *restore_file(const char *input, const char *output);
