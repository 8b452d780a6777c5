// The output folder of `tune`. An earlier result in it stays whole until the new one is complete.
#pragma once

#include "os/scratch.h"
#include "tune/folder/manifest.h"

typedef struct {
    const char *path;
    char *next;  // its NEXT_FOLDER
    bool created;
    int lock;
    Manifest earlier;
    Scratch scratch;  // inside it, with the same subfolders
} TuneFolder;

// Refuses a folder that holds anything but a result of `tune`. Close it even after an error.
Error *tune_folder_open(const char *path, TuneFolder *folder);
// Makes the kept copies and all profiles of the scratch folder the result. After a failure or a
// kill, the folder holds this result or the earlier one.
Error *tune_folder_commit(TuneFolder *folder, Manifest *manifest);
void tune_folder_close(TuneFolder *folder);

// Keeps other writers out until `lock`, unless that is -1, is closed.
Error *tune_folder_lock(const char *path, int *lock);
// The same, then reads the manifest. Release both even after an error.
Error *manifest_read_locked(const char *folder, Manifest *manifest, int *lock);
// Records what the file's copy in that folder now holds, if it has one.
Error *identify_copy(const char *folder, TunedFile *file);
// Removes those files of `old` that `next` does not put anything in the place of.
Error *remove_outdated(const char *folder, const TunedFile *old, const Manifest *next);
// From one folder to another, with its file of debug information.
Error *move_copy(const char *from, const char *to, const TunedFile *file);
// Creates `parent` too.
Error *make_subfolders(const char *parent, bool for_all_users);
