// The buffer that the kernel fills for a perf event. Records are read where they lie: one with a
// copy of the stack has tens of kilobytes, of which an unwinder looks at a few hundred bytes.
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

#include <linux/perf_event.h>

// Positions count the bytes ever written.
typedef struct {
    int fd;                             // borrowed
    struct perf_event_mmap_page *page;  // the data follows it; NULL if nothing is mapped
    size_t capacity;
    uint64_t noticed;  // the position after the last record that `ring_next` gave
} Ring;

// `capacity` is a power of two, and at least a page. False, with errno set, on failure.
bool ring_map(Ring *ring, size_t capacity);
void ring_unmap(Ring *ring);
// The position and time of the next record, which stays in the ring. False if there is none yet.
bool ring_next(Ring *ring, uint64_t *position, uint64_t *time);
// A record that wraps around is copied to `scratch`.
Cursor ring_record(const Ring *ring, uint64_t position, Buffer *scratch);
// Lets the kernel overwrite all that is before `position`.
void ring_release(Ring *ring, uint64_t position);
