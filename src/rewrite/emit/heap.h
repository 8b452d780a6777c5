// How an output's heap is to differ from the original's. That is part of the file, so it holds
// however the program is started, and for no other.
#pragma once

#include "elf/elf.h"

typedef struct {
    uint64_t settings;    // of glibc's allocator: see runtime/tuning.h
    uint64_t huge_bytes;  // how much of the heap HEAP_HUGE_PAGES is for
    char *allocator;      // the path of a library to take its place, or NULL
} HeapChoice;

static inline bool heap_is_chosen(const HeapChoice *heap)
{
    return heap->settings || heap->allocator;
}

// Whether it is linked with glibc's shared library.
bool uses_glibc(const ElfFile *elf);
// Whether it is such a program, with the dynamic tags that the settings need.
bool can_choose_heap(const ElfFile *elf);
