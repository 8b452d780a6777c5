// Gives every run of a command the same standard input.
//
// A file is opened afresh for each. A pipe can be read only once, and may be one that is never
// written or closed, so it is not read ahead: the first run gets it as it comes, while a copy is
// kept for the later ones. A terminal counts as no input.
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef struct {
    char *path;  // what later runs read; NULL for nothing
    bool must_record;
    pid_t recorder;  // 0 unless the first run is under way
} Feed;

// A copy, if one is needed, is kept in the folder `scratch`.
void feed_init(Feed *feed, const char *scratch);
// The input for one run, or -1 for none.
Error *feed_open(Feed *feed, int *fd);
// Call this once the run has ended.
void feed_close(Feed *feed, int fd);
void feed_deinit(Feed *feed);
