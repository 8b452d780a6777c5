// A run is costs by place in the code. Recordings, profiles and binaries all become one.
#pragma once

#include "report/call_counts.h"
#include "view/page.h"
#include "view/stacks.h"

enum {
    // Of the functions whose code goes into the page: for a recording, and for a program.
    MOST_SAMPLED_INSTRUCTIONS = 150000,
    MOST_INSTRUCTIONS = 400000,
};

typedef struct {
    Page *page;
    const char *kind;        // as in the schema
    SampleInput input;       // with its places analysed
    StringVec notes;         // about what was left out
    size_t code_budget;      // instructions
    const Profile *profile;  // or NULL
    RoutineCounts counts;

    PageStacks stacks;
    U64Vec lines;  // to be shown: the file, then the line
} Run;

// Adds it to the page.
void run_write(Run *run);
void run_deinit(Run *run);

// The parts of run_write.

// Writes a file and a line, as members if `has_keys`, and asks for that line's text.
void write_position(Run *run, uint32_t file, uint32_t line, bool has_keys);
void write_loop(Run *run, const CodeLoop *loop);
void write_listings(Run *run);
void write_pipelines(Run *run);
// Comes last, since the others add to the files and lines.
void write_sources(Run *run);
