// The sections of a file that hold debug information, decompressed.
#pragma once

#include "base/buffer.h"
#include "elf/elf.h"

#define DEBUG_SECTIONS(X) \
    X(INFO, "info") \
    X(TYPES, "types") \
    X(ABBREV, "abbrev") \
    X(LINE, "line") \
    X(RANGES, "ranges") \
    X(RNGLISTS, "rnglists") \
    X(LOC, "loc") \
    X(LOCLISTS, "loclists") \
    X(ARANGES, "aranges") \
    X(MACRO, "macro") \
    X(ADDR, "addr")

typedef enum {
#define X(kind, name) DEBUG_##kind,
    DEBUG_SECTIONS(X)
#undef X
    DEBUG_SECTION_COUNT
} DebugKind;

// As in a compressed section's header.
typedef enum {
    COMPRESSION_NONE,
    COMPRESSION_ZLIB,
    COMPRESSION_ZSTD,
} Compression;

typedef struct {
    Cursor bytes[DEBUG_SECTION_COUNT];  // empty for a section that is missing
    uint8_t *owned[DEBUG_SECTION_COUNT];
    Compression compression;  // of .debug_info
} DebugSections;

// As in ".debug_info".
const char *debug_section_name(DebugKind kind);
// The section called `name`, or `.zdebug_x` for `.debug_x`. NULL if there is none with contents.
const Section *debug_section(const ElfFile *elf, const char *name);

typedef struct {
    Cursor bytes;
    uint8_t *owned;  // for the caller to free, if they had to be decompressed
    Compression compression;
} SectionContents;

// `section` may be NULL. False if it is damaged.
bool debug_section_read(const ElfFile *elf, const Section *section, SectionContents *contents);
// False if a section is damaged. Release `sections` even then.
bool debug_sections_read(const ElfFile *elf, DebugSections *sections);
void debug_sections_deinit(DebugSections *sections);

// Appends the contents of a SHF_COMPRESSED section; or nothing, and returns false.
bool debug_section_compress(Buffer *out, const Buffer *bytes, Compression compression);

// The contents of the unit, table or list that starts here with its length. `offset_size` becomes 4
// or 8, for 32-bit and 64-bit DWARF.
Cursor debug_read_contribution(Cursor *in, uint8_t *offset_size);
// Leaves room for such a length, and returns where the contents start.
size_t debug_start_contribution(Buffer *out, uint8_t offset_size);
void debug_finish_contribution(Buffer *out, size_t start, uint8_t offset_size);
