// Tuning a container's image. skopeo and umoci read and write the formats, and `hone tune` and
// `hone apply` each work in a process of their own, since there is no way back out of a root.
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "base/vec.h"

typedef struct {
    const char *input, *output;  // as skopeo spells them
    const char *folder;          // to keep the result of `tune` in, or NULL
    StringVec words;             // further options for `tune`
    char *const *argv;           // NULL for the image's own command
    bool has_user, has_workdir;  // among `words`; if not, the image's own
} ImageOptions;

Error *tune_image(const ImageOptions *options, const Progress *progress);
