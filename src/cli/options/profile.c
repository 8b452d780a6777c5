#include "cli/options/profile.h"

#include <inttypes.h>
#include <math.h>

enum {
    ENOUGH_PER_FUNCTION = 10
};

const Option option_match_stale = {
    .name = "match-stale",
    .help = "accept profiles of older builds, and match them to this one",
};
const Option option_profiled_binary = {
    .name = "binary",
    .kind = VALUE_FILE,
    .value = "FILE",
    .help = "the program or library that the counts are for",
};

ProfileSources read_profile_sources(const Call *call, StringVec *paths)
{
    strings_append(paths, (char *const *)call->operands.items, call->operands.count);
    return (ProfileSources){paths, .match_stale = call_has(call, &option_match_stale)};
}

static void note_samples(const Progress *progress, const ProfileMatch *match)
{
    progress_note(progress,
                  "counts are estimated from %" PRIu64 " samples in %" PRIu64 " functions%s",
                  match->samples, match->by_name + match->by_code,
                  match->samples < ENOUGH_PER_FUNCTION * match->functions
                      ? "; so few give little of the gain: record for longer, or with a higher -F"
                      : "");
}

void note_match(Call *call, const ProfileMatch *match)
{
    if (match->weight == 0)
        return;
    if (*match->warning)
        progress_note(&call->console.progress, "%s", match->warning);
    if (match->samples) {
        note_samples(&call->console.progress, match);
        return;
    }
    progress_note(&call->console.progress,
                  "matched %.1f%% of the profile's counts, and %" PRIu64 " of its %" PRIu64
                  " functions (%" PRIu64 " by name, %" PRIu64 " by code); guessed %" PRIu64 " more",
                  floor(1000 * match->matched_weight / match->weight) / 10,
                  match->by_name + match->by_code, match->functions, match->by_name, match->by_code,
                  match->guessed);
}

void add_match_figures(Table *table, const ProfileMatch *match)
{
    if (match->weight == 0)
        return;
    table_add_figure(table, "matched_share", CELL_SHARE,
                     (Cell){.real = match->matched_weight / match->weight});
    table_add_figure(table, "profiled_functions", CELL_COUNT, (Cell){.number = match->functions});
    table_add_figure(table, "matched_by_name", CELL_COUNT, (Cell){.number = match->by_name});
    table_add_figure(table, "matched_by_code", CELL_COUNT, (Cell){.number = match->by_code});
    table_add_figure(table, "guessed_functions", CELL_COUNT, (Cell){.number = match->guessed});
    if (match->samples)
        table_add_figure(table, "samples", CELL_COUNT, (Cell){.number = match->samples});
}
