#include "rewrite/filter.h"

#include "program/aliases.h"

static Matcher match_program(const FunctionFilter *filter, const StringVec *patterns,
                             const Program *program)
{
    Matcher matcher = matcher_of(patterns->items, patterns->count);
    if (!patterns->count)
        return matcher;
    VEC_EACH (pattern, &matcher.patterns)
        if (map_find(&filter->full_names, key_of_text(pattern->text)))
            pattern->fit = FIT_UNCALLED;
    offer_aliases(&matcher, program);
    VEC_EACH (function, &program->functions)
        matcher_offer_symbol(&matcher, (size_t)(function - program->functions.items),
                             function->symbol, function->address);
    return matcher;
}

// The caller frees the result.
static bool *find_matches(const FunctionFilter *filter, const StringVec *patterns,
                          const Program *program)
{
    Matcher matcher = match_program(filter, patterns, program);
    bool *is_chosen = matcher_choose(&matcher, program->functions.count);
    matcher_deinit(&matcher);
    return is_chosen;
}

void apply_filter(const FunctionFilter *filter, const Program *program, Outcome *outcomes)
{
    bool *skipped = find_matches(filter, &filter->skip, program);
    bool *chosen = find_matches(filter, &filter->only, program);
    for (size_t i = 0; i < program->functions.count; i++)
        if (skipped[i] || (filter->only.count && !chosen[i]))
            outcomes[i].skip = SKIP_BY_REQUEST;
    free(skipped);
    free(chosen);
}

void mark_used_patterns(const FunctionFilter *filter, const StringVec *patterns,
                        const Program *program, bool *is_used)
{
    Matcher matcher = match_program(filter, patterns, program);
    matcher_finish(&matcher);
    for (size_t i = 0; i < patterns->count; i++)
        VEC_EACH (index, &matcher.patterns.items[i].functions)
            is_used[i] |= !program_stub(program, program->functions.items[*index].address);
    matcher_deinit(&matcher);
}

typedef struct {
    bool *skip, *only;  // by pattern
} Used;

static Error *find_used(const RewriteOptions *options, const char *path, const Used *used)
{
    Input input;
    Error *error = input_open(path, options->threads, &input);
    if (!error) {
        mark_used_patterns(&options->filter, &options->filter.skip, &input.program, used->skip);
        mark_used_patterns(&options->filter, &options->filter.only, &input.program, used->only);
    }
    input_close(&input);
    return error;
}

// NULL if every pattern was used.
static Error *name_unused(const StringVec *patterns, const bool *is_used, const char *where,
                          const char *purpose)
{
    const char *first = NULL;
    size_t count = 0;
    VEC_EACH (pattern, patterns)
        if (!is_used[pattern - patterns->items] && count++ == 0)
            first = *pattern;
    if (!first)
        return NULL;
    char *more = count > 1 ? xformat(" or %zu more", count - 1) : xstrdup("");
    Error *error = error_new("%s: no function %s matches '%s'%s; 'hone inspect' lists them", where,
                             purpose, first, more);
    free(more);
    return error;
}

static Error *report_unused(const FunctionFilter *filter, const Used *used, const char *where,
                            const Progress *progress)
{
    TRY(name_unused(&filter->only, used->only, where, "for --only"));
    Error *warning = name_unused(&filter->skip, used->skip, where, "to skip");
    if (warning)
        progress_note(progress, "%s", warning->message);
    error_destroy(warning);
    return NULL;
}

Error *check_filter_across(const RewriteOptions *options, const StringVec *paths,
                           const Progress *progress)
{
    if (!options->filter.skip.count && !options->filter.only.count)
        return NULL;
    Used used = {xcalloc(options->filter.skip.count + 1, sizeof(bool)),
                 xcalloc(options->filter.only.count + 1, sizeof(bool))};
    Error *error = NULL;
    size_t unreadable = 0;
    VEC_EACH (path, paths) {
        error_destroy(error);
        error = find_used(options, *path, &used);
        unreadable += error != NULL;
    }
    // The others can be rewritten without those.
    if (unreadable < paths->count) {
        error_destroy(error);
        error = report_unused(&options->filter, &used,
                              paths->count == 1 ? paths->items[0] : "the files to tune", progress);
    }
    free(used.skip);
    free(used.only);
    return error;
}

Error *check_filter(const RewriteOptions *options, const Progress *progress)
{
    char *path = (char *)options->input;
    return check_filter_across(options, &(StringVec){.items = &path, .count = 1}, progress);
}
