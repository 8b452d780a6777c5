// Finds the row for one address. It goes through .eh_frame_hdr where there is one, so that the cost
// does not grow with the file.
#pragma once

#include "cfi/cfi.h"

// A zeroed one finds nothing.
typedef struct {
    Cursor table;       // sorted pairs: the start of a function, and its FDE
    uint64_t base;      // what those are relative to
    U64Vec run_starts;  // the first start of each run of pairs, once something has been looked up
    Cursor section;     // to read whole if the table fails; empty once that has been tried
    EhFrame frames;
} CfiIndex;

typedef struct {
    CfiRow row;
    uint64_t start, size;  // of the FDE
    bool is_signal_frame;
} CfiMatch;

// It borrows the file's bytes. What is damaged is not found.
void cfi_index_open(const ElfFile *elf, CfiIndex *index);
bool cfi_index_find(CfiIndex *index, uint64_t address, CfiMatch *match);
void cfi_index_close(CfiIndex *index);
