// The jumps from old entries to copies: the only old code that is overwritten.
//
// A near jump takes five bytes, and a first instruction is usually shorter. Any further instruction
// is covered only if nothing else can reach it. Failing that, a short jump goes to a near one in
// padding close by. Failing that too, the old body goes on serving calls through pointers.
#pragma once

#include "rewrite/emit/image.h"

EntryRoom find_entry_room(const Cfg *cfg);

typedef struct {
    uint64_t address;
    uint8_t size;     // of the overwritten bytes; those after the jump become traps
    uint64_t island;  // the near jump that a short one goes to, or 0
    Image *image;
} EntryPatch;

typedef VEC(EntryPatch) EntryPatches;
typedef VEC(Image *) Images;

// `images` are by address, and so is the result.
void plan_entry_patches(const Program *program, const Images *images, EntryPatches *patches);
