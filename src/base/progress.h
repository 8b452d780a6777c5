// How a long job speaks while it runs.
#pragma once

#include "base/memory.h"

typedef enum {
    PROGRESS_STEP,  // what is being done now; it replaces the last step
    PROGRESS_NOTE,  // something that the user should know
} ProgressKind;

typedef struct {
    void (*tell)(void *context, ProgressKind kind, const char *text);
    void *context;
} Progress;

void progress_step(const Progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);
void progress_note(const Progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);
