// The records of .eh_frame: one FDE for each range of code, and the CIEs that they share.
#pragma once

#include "base/buffer.h"
#include "elf/elf.h"

typedef struct {
    uint64_t offset;       // in the section
    uint64_t personality;  // 0 for none; with DW_EH_PE_indirect, where its address is stored
    uint64_t code_alignment;
    int64_t data_alignment;
    uint64_t return_column;
    uint32_t program, program_size;  // its instructions, as an offset in the section
    uint8_t address_encoding, lsda_encoding, personality_encoding;
    bool has_augmentation_size, is_signal_frame;
} Cie;

typedef struct {
    uint64_t start, size;
    uint64_t lsda;  // the exception table, or 0
    uint32_t offset, cie;
    uint32_t program, program_size;
} Fde;

typedef struct {
    uint32_t offset;
    uint32_t size;
} RelativeField;

typedef struct {
    Cursor bytes;  // the section, less its terminator
    VEC(Cie) cies;
    VEC(Fde) fdes;  // by start; none is empty
    VEC(RelativeField) relative_fields;
} EhFrame;

// A file with no .eh_frame gives an empty result. Release `frames` even after an error.
Error *eh_frame_read(const ElfFile *elf, EhFrame *frames);
// The same for the section's bytes, which are under 2 GiB. False if they are damaged.
bool eh_frame_read_all(Cursor in, EhFrame *frames);
// The same for those of .debug_frame.
bool debug_frame_read_all(Cursor in, EhFrame *frames);
// Makes the FDE at this offset in `bytes` the only one in `frames`. False if it is damaged.
bool eh_frame_read_one(EhFrame *frames, uint64_t offset);
void eh_frame_deinit(EhFrame *frames);

// NULL if no FDE covers the address.
const Fde *eh_frame_find(const EhFrame *frames, uint64_t address);

// Appends all records, made valid for a place `distance` bytes further from what they point to.
void eh_frame_copy(const EhFrame *frames, int64_t distance, Buffer *out);
