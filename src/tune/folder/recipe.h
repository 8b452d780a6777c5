// The options that a folder's copies are made with.
#pragma once

#include "tune/folder/manifest.h"

void record_recipe(Manifest *manifest, const OptimizeOptions *recipe);
// It borrows from the manifest.
OptimizeOptions recipe_of_folder(Manifest *manifest);

// Three folders that are laid out alike.
typedef struct {
    const char *profiles, *copies;
    const char *final;  // where the copy will be when it is used
} CopyPlaces;

// Writes the file's copy, and replaces `summary`.
Error *make_copy(const OptimizeOptions *recipe, const TunedFile *file, const CopyPlaces *places,
                 RewriteSummary *summary);
// Root's command may change to a user who can run the original only as its owner or group.
Error *match_owner(const char *copy, const char *original);
