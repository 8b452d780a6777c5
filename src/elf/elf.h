// A checked, read-only view of an ELF executable or shared library.
#pragma once

#include "arch/machine.h"
#include "base/cursor.h"
#include "base/vec.h"
#include "os/file.h"

#include <elf.h>

enum {
    // Limits on input, far above any real file.
    MAX_SEGMENTS = 1024,
    MAX_SECTIONS = 60000,
    MAX_DYNAMIC_TAGS = 65536,
    MAX_SYMBOLS = 1 << 26,      // in one table
    MAX_RELOCATIONS = 1 << 27,  // in one table
};
#define MAX_FILE_BYTES ((uint64_t)16 << 30)

typedef struct {
    Elf64_Shdr header;
    const char *name;
} Section;

typedef VEC(Elf64_Phdr) Segments;
typedef VEC(Section) Sections;

// After parsing, the contents of every section and segment are known to lie within the file.
typedef struct {
    const char *path;  // borrowed, as is `data`
    const uint8_t *data;
    size_t size;
    Elf64_Ehdr header;
    Segments segments;
    Sections sections;
    VEC(Elf64_Dyn) dynamic;  // without the final DT_NULL
    MappedFile file;         // if it was opened by its path
} ElfFile;

// Release `elf` even after an error from any of these.
Error *elf_open(const char *path, ElfFile *elf);
Error *elf_parse(const char *path, const uint8_t *data, size_t size, ElfFile *elf);
// The same for a file of debug information, which may be of any type. Its segments are not read.
Error *elf_parse_sections(const char *path, const uint8_t *data, size_t size, ElfFile *elf);
void elf_deinit(ElfFile *elf);
// Parses this process's vDSO, which every other of its word size has too.
Error *elf_open_vdso(const char *name, ElfFile *elf);

Error *bad_input(const ElfFile *elf, const char *format, ...) PRINTF_LIKE(2, 3);

// These return NULL if there is none.
const Section *elf_section(const ElfFile *elf, const char *name);
const Section *elf_section_of_type(const ElfFile *elf, uint32_t type);
const Elf64_Phdr *elf_segment(const ElfFile *elf, uint32_t type);
const Elf64_Phdr *elf_load_at(const ElfFile *elf, uint64_t address);
const Elf64_Dyn *elf_dynamic(const ElfFile *elf, int64_t tag);

Cursor elf_section_bytes(const ElfFile *elf, const Section *section);
// From `address` to the end of what the file holds of its segment; empty if it holds nothing.
Cursor elf_bytes_at(const ElfFile *elf, uint64_t address);
// A string of the table in section number `table`; "" if out of range.
const char *elf_string(const ElfFile *elf, uint32_t table, uint64_t offset);

// Whether the program cannot write here once it has been relocated.
bool elf_is_constant(const ElfFile *elf, uint64_t address);
// The first address after everything that is loaded.
uint64_t elf_end_address(const ElfFile *elf);

static inline bool elf_is_position_independent(const ElfFile *elf)
{
    return elf->header.e_type == ET_DYN;
}

static inline bool section_contains(const Section *section, uint64_t address)
{
    return address - section->header.sh_addr < section->header.sh_size;
}

static inline bool section_is_loaded(const Section *section)
{
    return (section->header.sh_flags & SHF_ALLOC) && section->header.sh_type != SHT_NOBITS &&
           section->header.sh_type != SHT_NULL && section->header.sh_size > 0;
}

static inline bool section_is_code(const Section *section)
{
    return section_is_loaded(section) && (section->header.sh_flags & SHF_EXECINSTR);
}

typedef struct {
    uint32_t type;
    const char *owner;
    Cursor contents;
} Note;

// Reads the next note of a note section; false at the end.
bool elf_next_note(const Section *section, Cursor *in, Note *note);
// The bytes of the build ID, in place; empty if there is none.
Cursor elf_build_id(const ElfFile *elf);
bool elf_allows_shadow_stack(const ElfFile *elf);
