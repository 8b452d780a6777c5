// What the tool tells the runtime of an optimized file.
#pragma once

#include <stdint.h>

// Settings of glibc's allocator.
enum {
    HEAP_KEEPS_MEMORY = 1,  // high thresholds for trimming and for mapping
    HEAP_HUGE_PAGES = 2,    // implies those
    HEAP_NO_FAST_BINS = 4,
};

// Offsets count from the structure itself.
typedef struct {
    int64_t code;  // to be put on huge pages
    uint64_t code_size;
    int64_t spent;  // whole pages that only the loader needed
    uint64_t spent_size;
    int64_t loader_state;  // the value of DT_DEBUG
    uint32_t heap_settings;
    uint32_t huge_heap_size;
} TuningConfig;
