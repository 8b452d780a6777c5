// What a file is, by its first bytes.
#pragma once

#include "base/cursor.h"

// A growing file gets its name while it is still being written.
#define FILE_KINDS(X) \
    X(OTHER, "a file that hone did not write", false) \
    X(PROGRAM, "a program", false) \
    X(LIVE_PROFILE, "a live profile", true) \
    X(MERGED_PROFILE, "a merged profile", false) \
    X(RECORDING, "a recording", true) \
    X(TRACE, "a trace", true) \
    X(COUNTS, "a counter file", false) \
    X(EXPORT, "an export", false) \
    X(PAGE, "a page", false) \
    X(MAN_PAGE, "a man page", false) \
    X(LOG, "a log", false) \
    X(DROP_IN, "a drop-in", false)

#define DROP_IN_MARK "# Written by 'hone apply"

typedef enum {
#define X(name, text, grows) FILE_##name,
    FILE_KINDS(X)
#undef X
    FILE_ANY,  // for writing where hone alone chooses the names
} FileKind;

FileKind kind_of_bytes(Cursor bytes);
// FILE_OTHER too for a pipe, and for a file that cannot be read.
FileKind file_kind(const char *path);

static inline bool is_profile_kind(FileKind kind)
{
    return kind == FILE_LIVE_PROFILE || kind == FILE_MERGED_PROFILE;
}
