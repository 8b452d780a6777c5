// The page is the bundled front end, followed by its data as compressed JSON. viewer/src/schema.ts
// describes that data; both come from one build, so it is not a format that anything else reads.
#pragma once

#include "arch/cost.h"
#include "text/json.h"
#include "view/view.h"

#include <sys/stat.h>

typedef struct {
    const ViewOptions *options;
    const Progress *progress;
    const Core *core;    // NULL if this machine's has no model
    StringVec binaries;  // those among the files; a profile may be of one
    // Each holds the elements of an array.
    Buffer runs, counters, traces, tunings;
    uint32_t run_count;
    mode_t mode;  // no more readable than any of the files
} Page;

// Fails if this build has no front end.
Error *check_front_end(void);
// Keeps the page from those who cannot read this file or folder.
void page_restrict(Page *page, const struct stat *status);
Error *page_write(const Page *page);
void page_deinit(Page *page);

Error *page_add_recording(Page *page, const char *path);
Error *page_add_profile(Page *page, const char *path);
Error *page_add_binary(Page *page, const char *path);
Error *page_add_counters(Page *page, const char *path);
Error *page_add_trace(Page *page, const char *path);
Error *page_add_tuning(Page *page, const char *folder);
