// What a tuned file's profile and copy add to its manifest.
#pragma once

#include "view/page.h"

typedef struct {
    const char *original;
    char *profile, *copy;  // `copy` is NULL if none was kept
    bool has_requests;     // --skip or --only left some functions alone
} TunedCode;

// Writes members of the file's object, and adds a run with a `parts`-th of the room. After an error
// the page is still whole, and lacks only some of those.
Error *write_tuned_code(Page *page, const TunedCode *code, size_t parts);
