// The output's .eh_frame, .eh_frame_hdr and .debug_frame, which hold the old records and the new.
#pragma once

#include "program/program.h"

typedef struct {
    uint64_t start;
    uint32_t offset;  // of its FDE
} FrameIndexEntry;

typedef struct {
    uint64_t address;  // of the section
    Buffer bytes;
    VEC(FrameIndexEntry) index;
    Map cies;  // 1 more than the offset of the new CIE for each personality
} FrameWriter;

// The row that every new FDE starts from: a function that has just been called.
CfiRow entry_row(void);

// Adds all records of a table whose code has moved by `code_shift`.
void frames_add_copy(FrameWriter *writer, const EhFrame *frames, int64_t code_shift);
// `personality` is the original's CIE, or NULL; `lsda` may be 0.
void frames_add(FrameWriter *writer, uint64_t start, uint32_t size, const Buffer *cfi,
                const Cie *personality, uint64_t lsda);
// The same in the form of .debug_frame, which needs no frames_finish.
void frames_add_debug(FrameWriter *writer, Range code, const Buffer *cfi);
// Ends the section, and writes the search table that is to follow it directly.
void frames_finish(FrameWriter *writer, Buffer *header);
void frames_deinit(FrameWriter *writer);
