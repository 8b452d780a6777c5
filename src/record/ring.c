#include "record/ring.h"

#include "recording/event.h"

#include <sys/mman.h>
#include <unistd.h>

bool ring_map(Ring *ring, size_t capacity)
{
    void *page = mmap(NULL, (size_t)getpagesize() + capacity, PROT_READ | PROT_WRITE, MAP_SHARED,
                      ring->fd, 0);
    ring->page = page == MAP_FAILED ? NULL : page;
    ring->capacity = capacity;
    return ring->page != NULL;
}

void ring_unmap(Ring *ring)
{
    if (ring->page)
        munmap(ring->page, (size_t)getpagesize() + ring->capacity);
    ring->page = NULL;
}

// Records are made of aligned words, so a word never wraps.
static const void *word_at(const Ring *ring, uint64_t position)
{
    return (const uint8_t *)ring->page + getpagesize() + (position & (ring->capacity - 1));
}

bool ring_next(Ring *ring, uint64_t *position, uint64_t *time)
{
    if (ring->noticed == __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE))
        return false;
    const struct perf_event_header *header = word_at(ring, ring->noticed);
    size_t time_at = header->type == PERF_RECORD_SAMPLE ? EVENT_TIME_AT : header->size - 8U;
    *position = ring->noticed;
    *time = *(const uint64_t *)word_at(ring, ring->noticed + time_at);
    ring->noticed += header->size;
    return true;
}

Cursor ring_record(const Ring *ring, uint64_t position, Buffer *scratch)
{
    const struct perf_event_header *header = word_at(ring, position);
    size_t before_wrap = ring->capacity - (position & (ring->capacity - 1));
    if (header->size <= before_wrap)
        return cursor_over(header, header->size, 0);
    scratch->count = 0;
    buffer_bytes(scratch, header, before_wrap);
    buffer_bytes(scratch, word_at(ring, 0), header->size - before_wrap);
    return cursor_over(scratch->items, scratch->count, 0);
}

void ring_release(Ring *ring, uint64_t position)
{
    __atomic_store_n(&ring->page->data_tail, position, __ATOMIC_RELEASE);
}
