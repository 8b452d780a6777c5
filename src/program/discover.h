// The steps that build a Program, in the order that they run.
#pragma once

#include "program/program.h"

// A jump from one part to another.
typedef struct {
    uint64_t from, to;  // the instruction and its target
} PartJump;

typedef struct {
    Program *program;
    unsigned workers;
    VEC(PartJump) links;
    References namings;    // every instruction that names an address of code, or loads one
    References loads;      // of words from variables
    Bitmap table_entries;  // words that belong to a table of offsets
} Discovery;

Error *find_code(Program *program);
void find_parts_by_unwind_entries(Discovery *discovery);
void find_stubs(Discovery *discovery);
// Scans the parts that have an unwind entry, or else the others and the gaps between all.
void scan_code(Discovery *discovery, bool with_unwind_entry);
void find_parts_in_gaps(Discovery *discovery);
void scan_data(Discovery *discovery);
// Sorts the references, and turns those to a part's first address into marks and links.
void settle_references(Discovery *discovery);
void find_padding(Discovery *discovery);
void spread_marks(Discovery *discovery);
// Returns whether it marked anything, so that marks must be spread again.
bool spread_flags(Program *program);
void group_parts(Discovery *discovery);
void find_measured_code(Discovery *discovery);
void name_functions(Program *program);
void mark_profiler_calls(Program *program);

// In place of the steps from scan_code on, for an outline.
void group_parts_without_scan(Program *program);

// Makes a function of each part whose entry in `parents` is NONE, and adds the others to those.
void make_functions(Program *program, const uint32_t *parents);
// From the program's own symbols, and then from `separate`.
void take_function_names(Program *program, const Symbols *separate);
void index_parts(Program *program);
// An empty set that can hold any address of the file's data.
Bitmap bitmap_of_data(const ElfFile *elf);
// With no size to go by, a function ends where control stops and no branch goes further. An
// indirect jump might go anywhere up to `limit`; if `only_tables`, just one that looks like a
// switch.
uint64_t end_by_control_flow(const Program *program, Decoder *decoder, uint64_t start,
                             uint64_t limit, bool only_tables);
// Safe from several threads.
void mark_part(const Part *part, uint32_t marks);
// The mark that a reference to a part's first address stands for, or 0 if it must be kept.
uint32_t mark_for_reference(ReferenceKind kind);
// By target, then by source.
int compare_references(const void *left, const void *right);
bool any_range_holds(const Ranges *ranges, uint64_t address);
bool is_all_filler(const Program *program, Decoder *decoder, Range range);
// The stretches of executable sections that no part covers.
void list_gaps(const Program *program, Ranges *gaps);
