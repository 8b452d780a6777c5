// Whether a seccomp filter might kill the process for a system call that it would not have made.
// Asking with prctl would be such a call. This takes only openat, read and close, as the dynamic
// loader has just used them to load a library.
#pragma once

#include "system.h"

#include <stdbool.h>

static inline bool may_be_confined(void)
{
    static const char unconfined[] = "\nSeccomp:\t0";
    long fd = open_to_read("/proc/thread-self/status");
    if (fd < 0)
        return true;
    const char *wanted = unconfined;
    char chunk[256];
    for (long size; *wanted && (size = SYSTEM_CALL(read, fd, chunk, sizeof chunk)) > 0;) {
        for (long i = 0; *wanted && i < size; i++)
            // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): read wrote it
            wanted = chunk[i] == *wanted ? wanted + 1 : unconfined + (chunk[i] == '\n');
    }
    SYSTEM_CALL(close, fd);
    return *wanted;
}
