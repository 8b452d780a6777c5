// Finds the blocks of a function again after it has been edited and compiled anew.
#pragma once

#include "profile/profile.h"
#include "program/cfg.h"

// Each has NONE for a block with no partner.
typedef struct {
    uint32_t *to_new;  // by the profile's block
    uint32_t *to_old;  // by the graph's block
} BlockMatch;

BlockMatch match_blocks(const FunctionCounts *old, const Cfg *cfg);
void block_match_deinit(BlockMatch *match);
