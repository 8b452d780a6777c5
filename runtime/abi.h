// What the tool, the profile file and the code inside an instrumented program agree on.
//
// A profile file is a header, the plan that says what each counter means, and then, from a page
// boundary, the counts. The program maps the counts over the end of this area of its bss:
//
//     state | counters | target tables
//
// Threads and processes that share a counter would fight over its cache line and lose increments.
// So each page of counters is followed by its twins for the other shards, and the stack pointer
// chooses among them. That takes no register, storage or system call from the program.
//
// The shard is the top three bits of the stack pointer times 73, modulo 64 MiB. As 73 is 1001001 in
// binary, neighbouring stacks of any usual size get different ones, while one thread keeps to the
// same for over 100 KB of depth, and so to the same cache lines. A probe then adds the shard to the
// process's home shard, with no carry.
#pragma once

#include <stdint.h>

#define PROFILE_MAGIC "honeprof"

enum {
    PROFILE_VERSION = 2,  // of a live one
    // Its flags. The runtime sees only the first.
    PROFILE_EXACT = 1,
    PROFILE_MERGED = 2,
    PROFILE_SAMPLED = 4,

    COUNT_PAGE = 4096,
    COUNTERS_PER_PAGE = COUNT_PAGE / 8,
    SHARDS = 8,

    SHARD_SPAN = SHARDS * COUNT_PAGE,
    SHARD_FACTOR = 73,
    SHARD_SHIFT = 11,
    // The state begins with 16 bits that are 0 until the runtime has started.
    HOME_SHARD_OFFSET = 8,  // of the address of that shard's first page
    COUNTS_OFFSET = 8 * COUNT_PAGE,

    TARGET_SLOTS = 8,
    MAX_PROFILE_PATH = 4096,
};

typedef struct {
    char magic[8];
    uint32_t version, flags;
    uint8_t binary_hash[16], plan_hash[16];
    uint64_t plan_size;
    uint64_t counter_count;  // followed by one more for each site, to time its samples
    uint64_t site_count;     // indirect calls and jumps
    uint64_t shards;
} ProfileHeader;

// Slot 0 of a site gathers all the targets that have no slot.
typedef struct {
    uint32_t target;  // from the file's lowest address
    uint32_t weight;
} TargetSlot;

// The tool fills this in. Offsets count from the structure itself.
typedef struct {
    ProfileHeader header;
    int64_t area, image;
    uint64_t image_size;
    char path[MAX_PROFILE_PATH];
} RuntimeConfig;

// With shards, the counts are aligned to a round of them.
static inline uint64_t counts_address(const ProfileHeader *header, uint64_t area)
{
    uint64_t alignment = header->shards > 1 ? SHARD_SPAN : COUNT_PAGE;
    return (area + COUNTS_OFFSET + alignment - 1) & -alignment;
}

// These three are offsets from the start of the counts.
static inline uint64_t counter_offset(uint64_t shards, uint64_t index)
{
    return index / COUNTERS_PER_PAGE * shards * COUNT_PAGE + index % COUNTERS_PER_PAGE * 8;
}

static inline uint64_t site_offset(const ProfileHeader *header, uint64_t site)
{
    uint64_t pages = (header->counter_count + header->site_count) / COUNTERS_PER_PAGE + 1;
    return pages * header->shards * COUNT_PAGE + site * TARGET_SLOTS * sizeof(TargetSlot);
}

static inline uint64_t counts_size(const ProfileHeader *header)
{
    return (site_offset(header, header->site_count) + COUNT_PAGE - 1) / COUNT_PAGE * COUNT_PAGE;
}

static inline uint64_t counts_file_offset(const ProfileHeader *header)
{
    return (sizeof *header + header->plan_size + COUNT_PAGE - 1) / COUNT_PAGE * COUNT_PAGE;
}
