// The output folder of `tune`. An earlier result in it stays whole until the new one is complete.
#pragma once

#include "os/scratch.h"
#include "tune/folder/manifest.h"

typedef struct {
    const char *path;
    bool created;
    int lock;
    Manifest earlier;
    Scratch scratch;  // inside it, with the same subfolders
} TuneFolder;

// Refuses a folder that holds anything but a result of `tune`. Close it even after an error.
Error *tune_folder_open(const char *path, TuneFolder *folder);
// Moves the kept copies and all profiles out of the scratch folder, and writes the manifest.
Error *tune_folder_commit(TuneFolder *folder, Manifest *manifest);
void tune_folder_close(TuneFolder *folder);

// Keeps other writers out until `lock`, unless that is -1, is closed.
Error *tune_folder_lock(const char *path, int *lock);
// Creates `parent` too.
Error *make_subfolders(const char *parent, bool for_all_users);
