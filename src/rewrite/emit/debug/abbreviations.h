// Builds a unit's table of abbreviations from the entries that are written.
#pragma once

#include "dwarf/debug_info.h"

typedef struct {
    Buffer *out;
    Buffer shape;
    Map codes;       // by a hash of the shape
    U64Vec offsets;  // of each shape in `out`, by code from 1
} AbbreviationWriter;

// Adds an abbreviation to the table if none fits the entry.
uint64_t abbreviation_for(AbbreviationWriter *writer, const Die *die);
// Ends the table, and releases the writer's memory.
void abbreviations_finish(AbbreviationWriter *writer);
