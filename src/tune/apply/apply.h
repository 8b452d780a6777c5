// Installing a tuned folder's copies over their originals, and putting those back.
#pragma once

#include "tune/folder/manifest.h"

typedef struct {
    const char *folder;
    bool undo;
    bool dry_run;  // only examine the files, and write nothing
} ApplyOptions;

typedef enum {
    APPLY_SWITCHED,
    APPLY_DONE_BEFORE,
    APPLY_REFUSED,  // only under `undo`, which goes on with the other files
} ApplyOutcome;

typedef struct {
    char *path;
    ApplyOutcome outcome;
} AppliedFile;

typedef VEC(AppliedFile) AppliedFiles;

// Either direction finishes whatever an interrupted call began. Release `files` even after an
// error, when it lists those that were dealt with.
Error *apply_folder(const ApplyOptions *options, AppliedFiles *files);
void applied_files_deinit(AppliedFiles *files);
