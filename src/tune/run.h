// Running any command with a tuned folder's copies standing in.
#pragma once

#include "tune/folder/manifest.h"

typedef struct {
    const char *folder;
    char *const *argv;
    bool mirror;  // even if namespaces are allowed
    bool with_unproven;
} RunOptions;

// Where it can, this replaces the process with the command. If it returns, `status` is the
// command's, or what a shell gives for one that cannot start, or untouched after any other error.
Error *run_tuned(const RunOptions *options, const Progress *progress, int *status);

// Those whose originals are as they were; a note names each other one. Release `files` even after
// an error.
Error *list_stand_ins(const RunOptions *options, const Manifest *manifest, const Progress *progress,
                      StandIns *files);
// Refuses an original that has changed since it was tuned.
Error *check_original(const char *folder, const TunedFile *file);
