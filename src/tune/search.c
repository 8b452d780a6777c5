// Trying the few choices whose worth depends on the program.
// Each challenger differs from the best so far in one choice.

#include <stdio.h>

#include "tune/contest.h"

static const char *const doubtful_passes[] = {"inline", "promote-calls", "align", "huge-pages"};

typedef struct {
    int level;
    PassSwitches passes;
} Choice;

typedef struct {
    TuneJob *job;
    Choice best;
    OptimizeOptions recipe;
} Search;

static void write_switched(Buffer *out, const Choice *choice, bool on)
{
    PassSwitches usual = passes_at_level(choice->level);
    const char *lead = on ? " --enable " : " --disable ";
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        if (choice->passes.on[pass] == on && usual.on[pass] != on) {
            buffer_format(out, "%s%s", lead, pass_key(pass));
            lead = ",";
        }
    }
}

// As the options that would make it.
static char *choice_text(const Choice *choice)
{
    Buffer text = {0};
    buffer_format(&text, "-O%d", choice->level);
    write_switched(&text, choice, true);
    write_switched(&text, choice, false);
    return buffer_text(&text);
}

static Error *try_choice(Search *search, const Choice *choice)
{
    ComparePlan plan = search->job->options->plan;
    char *text = choice_text(choice);
    ContestEnd end;
    search->recipe.passes = choice->passes;
    Error *error =
        contest(search->job, &(Challenger){text, &search->recipe, false, plan, plan}, &end);
    if (end == CONTEST_WON)
        search->best = *choice;
    free(text);
    return error;
}

// What the user turned on or off by name stays so.
static Choice at_lower_level(const Choice *asked, int level)
{
    Choice choice = {level, asked->passes};
    PassSwitches higher = passes_at_level(asked->level);
    PassSwitches lower = passes_at_level(level);
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        choice.passes.on[pass] &= lower.on[pass] || !higher.on[pass];
    return choice;
}

static Error *try_choices(Search *search)
{
    const Choice asked = search->best;
    for (int level = asked.level - 1; level >= 1; level--) {
        Choice choice = at_lower_level(&asked, level);
        TRY(try_choice(search, &choice));
    }
    for (size_t i = 0; i < COUNT_OF(doubtful_passes); i++) {
        Pass pass = pass_by_key(doubtful_passes[i]);
        if (pass == PASS_COUNT || !asked.passes.on[pass])
            continue;
        Choice choice = search->best;
        choice.passes.on[pass] = !choice.passes.on[pass];
        TRY(try_choice(search, &choice));
    }
    return NULL;
}

Error *search_choices(TuneJob *job, OptimizeOptions *recipe)
{
    if (manifest_count(job->manifest, VERDICT_KEPT) == 0)
        return NULL;
    Search search = {job, {job->options->level, recipe->passes}, *recipe};
    Error *error = try_choices(&search);
    recipe->passes = search.best.passes;
    job->manifest->chosen = choice_text(&search.best);
    return error;
}
