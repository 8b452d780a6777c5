#include "report/routine_choice.h"

#include "inspect/sources.h"
#include "text/matcher.h"

static void offer_holders(const Places *places, Pattern *pattern)
{
    VEC_EACH (place, &places->places) {
        const HoneRange *range = NULL;
        bool holds = place->address == pattern->address;
        for (size_t i = 0; place->function && (range = hone_function_range(place->function, i));
             i++)
            holds |= range->start.value <= pattern->address && pattern->address < range->end.value;
        uint32_t routine = place_frames(places, place)->routine;
        if (holds)
            pattern_offer_holder(pattern, routine, places->routines.items[routine].address);
    }
}

bool *routines_named(const Places *places, const char *pattern)
{
    Matcher matcher = matcher_of_one(pattern);
    VEC_EACH (routine, &places->routines)
        matcher_offer(&matcher,
                      (Candidate){(size_t)(routine - places->routines.items), routine->symbol,
                                  routine->name, routine->language == LANGUAGE_FORTRAN});
    if (matcher.patterns.items->is_address)
        offer_holders(places, matcher.patterns.items);
    bool *is_chosen = matcher_choose(&matcher, places->routines.count);
    bool any = matcher.patterns.items->fit != FIT_NONE;
    matcher_deinit(&matcher);
    if (any)
        return is_chosen;
    free(is_chosen);
    return NULL;
}

// A program that was built in none of the folders has had its sources moved or copied there.
static bool *files_within(const Places *places, const StringVec *folders)
{
    bool *is_within = xcalloc(places->files.count + 1, sizeof *is_within);
    bool any = false;
    for (size_t i = 0; i < places->files.count; i++)
        any |= is_within[i] = source_is_within(folders, places->files.items[i]);
    for (size_t i = 0; i < places->files.count && !any; i++) {
        char *found = source_find(folders, places->files.items[i]);
        is_within[i] = found && strcmp(found, places->files.items[i]) != 0;
        free(found);
    }
    return is_within;
}

bool *routines_within(const Places *places, const SourceLanguage *language,
                      const StringVec *folders)
{
    if (!language && !folders->count)
        return NULL;
    bool *is_file_within = folders->count ? files_within(places, folders) : NULL;
    bool *is_chosen = xcalloc(places->routines.count + 1, sizeof *is_chosen);
    VEC_EACH (routine, &places->routines)
        is_chosen[routine - places->routines.items] =
            (!language || routine->language == *language) &&
            (!is_file_within || (routine->file != NONE && is_file_within[routine->file]));
    free(is_file_within);
    return is_chosen;
}
