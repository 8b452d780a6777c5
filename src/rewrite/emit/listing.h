// A fragment as a flat list of instructions: what lies between a Copy and its Image.
#pragma once

#include "rewrite/emit/image.h"

typedef enum {
    ITEM_NODE,  // takes no room: a node starts here
    ITEM_FILLER,
    ITEM_OP,
    ITEM_JUMP,
    ITEM_BRANCH,
    ITEM_RIGID_BRANCH,
} ItemKind;

typedef struct {
    const Op *op;
    Place place;
    uint32_t node;  // that starts here, or that it goes to
    uint32_t offset;
    uint8_t kind, role, condition, size;
    uint8_t padding;  // before it
} ListingItem;

typedef VEC(ListingItem) ListingItems;

typedef struct {
    Copy *copy;
    ListingItems fragments[FRAGMENT_COUNT];
    uint32_t sizes[FRAGMENT_COUNT];
    U32Vec offsets;               // of each node in its fragment
    U32Vec pads[FRAGMENT_COUNT];  // for each site, the pad's node in that fragment
    uint64_t taken_branches;
} Listing;

// Chooses the jumps, their widths, and the padding.
void listing_create(Listing *listing, Copy *copy, const AssemblyOptions *options);
void listing_deinit(Listing *listing);

// Cuts a fragment into runs, and encodes the unwind rows and the exception table of each.
void encode_runs(const Listing *listing, FragmentKind kind, Fragment *fragment);
