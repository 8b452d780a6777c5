// What the commands that read profiles have in common.
#pragma once

#include "cli/command.h"
#include "profile/load.h"
#include "text/table.h"

extern const Option option_match_stale, option_profiled_binary;

// The operands as profiles. The caller frees `paths`.
ProfileSources read_profile_sources(const Call *call, StringVec *paths);

// These do nothing unless a profile had to be matched.
void note_match(Call *call, const ProfileMatch *match);
void add_match_figures(Table *table, const ProfileMatch *match);
