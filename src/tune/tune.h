// The main job: from a command to a folder of faster copies of the files that it runs.
#pragma once

#include "tune/folder/manifest.h"

typedef struct {
    char *const *argv;
    // In place of `argv`, a process to sample, recordings and profiles, or both.
    pid_t pid;
    unsigned seconds;  // 0 to go by the size of its code
    StringVec inputs;
    User user;  // that `argv` runs as
    const char *folder;
    StringVec binaries;  // to tune whatever their share of the time
    bool named_only;     // and no others
    bool mirror;         // even if namespaces are allowed
    bool measure;
    bool search;            // among the choices that `optimize` allows; needs `measure`
    int level;              // that `optimize.passes` started from
    bool tunes_heap;        // needs `measure`
    const char *allocator;  // as --allocator gives it, or NULL
    double max_memory;      // over the original's; 0 for the usual limit
    ComparePlan plan;
    OptimizeOptions optimize;  // for every file; its paths are not used
} TuneOptions;

// Success means that the folder was written, though it may keep no file. Release `manifest` even
// after an error.
Error *tune(const TuneOptions *options, const Progress *progress, Manifest *manifest);
