// Builds the rewritten file in memory: the input's bytes, with new segments and sections after
// them.
//
//     old segments | counters (bss) | new code | tables, unwind data, moved sections | symbols
#pragma once

#include "rewrite/emit/entries.h"
#include "rewrite/emit/heap.h"
#include "rewrite/emit/runtime.h"
#include "runtime/abi.h"

// What an instrumented file counts into.
typedef struct {
    ProfileHeader header;
    const char *path;
} Counting;

typedef struct {
    bool is_split;  // code and read-only data get a segment each
    bool is_apart;  // so does the table of headers
    bool needs_bss_segment;
    Elf64_Phdr table;       // where the headers are loaded
    Elf64_Phdr anchor;      // what precedes them, if they are apart
    Segments kept;          // the old headers that stay
    U32Vec slid;            // sections that move up within the first page
    U32Vec evicted;         // sections that move to the new data
    uint64_t slid_to;       // file offset of the first
    uint64_t header_bytes;  // to the end of the last
} HeaderPlan;

typedef struct {
    // Given.
    const Program *program;
    Images images;             // by address
    Images placement;          // the same, in the order that their code should have
    const Counting *counting;  // NULL unless instrumenting
    const char *session;       // NULL unless tracing: the path of the shared memory
    size_t traced_functions;   // in this file and those before it

    HeapChoice heap;
    const char *debug_link;  // what the output is to call a separate file of debug information
    bool wants_huge_pages;
    bool releases_relocations;
    bool no_debug_info;
    bool is_stressed;
    bool runs_old_bodies;  // copies leave for them, on cold paths

    // Found.
    Buffer file;
    Buffer debug_file;  // empty if there is none
    Sections debug_sections;
    size_t debug_checksum_at;
    Image **by_function;
    EntryPatches patches;
    HeaderPlan headers;
    Runtime runtime;
    Sections sections;  // the old ones keep their numbers
    StringVec names;
    uint64_t bias;        // a new byte's address, less its offset in the file
    uint64_t code_page;   // the size of page that the hot code is laid out for
    uint64_t huge_bytes;  // at its start
    Range bss, code, data;
    Range spent;  // pages that the runtime gives back once the file is loaded
    uint32_t code_sections[FRAGMENT_COUNT];
    uint32_t runtime_section, frame_header_section;
} Output;

// Fills `file`. The images keep their addresses and spans, but lose their bytes.
Error *build_output(Output *output);
// Releases only what build_output found.
void output_deinit(Output *output);

// Whether the input has debug information, here or in a separate file, that is to be translated.
bool keeps_debug_info(const Output *output);

// The copy of the function that starts at `address`, or NULL.
const Image *output_image_at(const Output *output, uint64_t address);

// The value that a pointer to the old address has in the output.
uint64_t output_pointer_to(const Output *output, uint64_t address);

// For the files of this folder.

// Pads the file to `alignment`, and returns the address that its end has.
uint64_t output_align(Output *output, uint64_t alignment);
// Adds a section for the bytes from `start` (an address if it is loaded, else a file offset) to the
// end of the file. Returns its number.
uint32_t output_add_section(Output *output, const char *name, Elf64_Shdr header, uint64_t start);
// Renames an old section so that tools no longer find it, and empties it unless it is loaded.
void output_retire_section(Output *output, uint32_t index);
// Appends the names and the headers of the sections, and points the ELF header at them.
void write_section_table(Buffer *file, Sections *sections, uint32_t names);
// Where the file holds an old or a new address.
uint8_t *output_at(Output *output, uint64_t address);
// Whether an entry jump covers the old address.
bool output_overwrites(const Output *output, uint64_t address);

Error *out_of_reach(const ElfFile *elf);

Error *plan_headers(Output *output);
void header_plan_deinit(HeaderPlan *plan);
// A read-only segment that is as far from the ELF header in memory as in the file.
Elf64_Phdr segment_from_header(const ElfFile *elf, uint64_t offset, uint64_t size);
Error *place_headers_apart(Output *output, uint64_t size);
void write_evicted_sections(Output *output);
void write_headers(Output *output);
void set_dynamic_tag(Output *output, int64_t tag, uint64_t value);
// A table of the loader's, from `start` to the end of the file, takes over from the old one.
void replace_loader_table(Output *output, const Section *old, int64_t tag, uint64_t start);

void place_code(Output *output);
void place_tables(Output *output);
Error *link_images(Output *output);
void move_pointers(Output *output);
void write_entry_patches(Output *output);
void configure_runtime(Output *output);
void write_dynamic_symbols(Output *output);
void write_allocator_name(Output *output);
// It moves the dynamic tags, so none can be set afterwards.
Error *need_allocator(Output *output);
void write_frames(Output *output);
void write_symbols(Output *output);
void write_probe_notes(Output *output);
void write_debug_info(Output *output);
void add_debug_link(Output *output);
// Needs the rest of the output, with its build ID.
void finish_debug_file(Output *output);
