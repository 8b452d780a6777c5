// Reads samples from any kind of file, told apart by its first bytes.
#pragma once

#include "base/cursor.h"
#include "recording/recording.h"

#define DEFAULT_RECORDING "hone.data"

// `path` may be a pipe, or "-" for standard input. A damaged file gives an error, or its intact
// part with a warning. Release `recording` even after an error.
Error *recording_open(const char *path, Recording *recording);
// The same for bytes in memory; `path` is for messages.
Error *recording_parse(const char *path, Cursor bytes, Recording *recording);
