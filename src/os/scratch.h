// A folder for the files of one job, removed at its end or on an interrupt. One at a time.
#pragma once

#include "base/error.h"

typedef struct {
    char *path;  // absolute
    char *root;  // holds only `path`
} Scratch;

// Every scratch folder's name starts with this.
#define SCRATCH_PREFIX ".hone-work-"

const char *temporary_folder(void);

// Inside `parent`, or the temporary folder if that is NULL. A command that changes its user can
// reach files in it by name, but nobody else can list them.
Error *scratch_create(const char *parent, Scratch *scratch);
// Safe after a failed create.
void scratch_destroy(Scratch *scratch);
