// The tool's side of the memory that runtime/trace/session.h describes.
#pragma once

#include "runtime/trace/session.h"
#include "trace/clock.h"
#include "trace/settings.h"

#include <sys/types.h>

typedef struct {
    Session *session;
    size_t size;
    int fd;
    char *folder;          // in memory, if the file is there and its path is only a link
    uint32_t first_chunk;  // an offset
} SharedSession;

// Makes it at `path`, for `owner` unless that is -1. Release `shared` even after an error.
Error *shared_create(const char *path, const TraceSettings *settings, size_t function_count,
                     const TraceClock *clock, uid_t owner, SharedSession *shared);
// Whether any other process has it mapped.
bool shared_is_in_use(const SharedSession *shared);
// Removes what lies outside the folder of its path.
void shared_remove(const SharedSession *shared);
void shared_close(SharedSession *shared);

static inline bool shared_is_chunk(const SharedSession *shared, uint64_t offset)
{
    return offset >= shared->first_chunk && offset < shared->size && offset % CHUNK_BYTES == 0;
}

// Clears the chunk, and lets any thread take it.
void shared_free_chunk(const SharedSession *shared, uint32_t chunk);
