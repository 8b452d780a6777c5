// Looking after a tuned folder while its originals come and go.
#pragma once

#include "tune/folder/manifest.h"

#define FILE_STATES(X) \
    X(CURRENT, "current") \
    X(CHANGED, "changed") \
    X(MISSING, "missing") \
    X(APPLIED, "applied")

// Of what is now at an original's path.
typedef enum {
#define X(name, key) STATE_##name,
    FILE_STATES(X)
#undef X
} FileState;

FileState file_state(const TunedFile *file);
const char *file_state_key(FileState state);

// Each leaves in `manifest` what the folder then holds. Release it even after an error.
// A file is named by its path, or by its name in the folder.
Error *drop_file(const char *folder, const char *name, Manifest *manifest);
// Keeps the unproven copies.
Error *adopt_files(const char *folder, Manifest *manifest);
// Rewrites each changed original with the counts of the old one. If some cannot be, the others
// still are.
Error *refresh_files(const char *folder, const Progress *progress, Manifest *manifest);
