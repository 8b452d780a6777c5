#include "rewrite/filter.h"

#include "base/hash.h"
#include "rewrite/filter_check.h"
#include "text/names.h"

#include <fnmatch.h>

typedef struct {
    bool *matches;  // by function
    Map literals;   // by the hash of each pattern
    Map *used;      // likewise, those that matched
    VEC(const char *) globs;
} Patterns;

static uint64_t text_key(const char *text, size_t size)
{
    uint64_t key = 0;
    memcpy(&key, hash_bytes(text, size).bytes, sizeof key);
    return key;
}

static uint64_t pattern_key(const char *pattern)
{
    return text_key(pattern, strlen(pattern));
}

// A list may hold a pattern for every function, so only true globs are tried one by one.
static void add_pattern(Patterns *patterns, const Program *program, const char *pattern)
{
    bool is_hex = strncmp(pattern, "0x", 2) == 0 || strncmp(pattern, "fn_", 3) == 0;
    char *end = NULL;
    uint64_t address = is_hex ? strtoull(pattern + (pattern[0] == '0' ? 2 : 3), &end, 16) : 0;
    const Function *function = is_hex && !*end ? program_function_at(program, address) : NULL;
    if (function && (pattern[0] == '0' || function->address == address)) {
        patterns->matches[function - program->functions.items] = true;
        map_at(patterns->used, pattern_key(pattern));
        return;
    }
    map_at(&patterns->literals, pattern_key(pattern));
    if (strpbrk(pattern, "*?["))
        VEC_PUSH(&patterns->globs, pattern);
}

static bool use_literal(const Patterns *patterns, uint64_t key)
{
    if (!map_find(&patterns->literals, key))
        return false;
    map_at(patterns->used, key);
    return true;
}

// A C++ name matches with or without its parameters.
static bool name_matches(const Patterns *patterns, const char *name)
{
    bool matches = use_literal(patterns, pattern_key(name));
    matches |= use_literal(patterns, text_key(name, strcspn(name, "(")));
    VEC_EACH (glob, &patterns->globs)
        if (fnmatch(*glob, name, 0) == 0)
            matches |= use_literal(patterns, pattern_key(*glob));
    return matches;
}

// A function may have several names.
static void match_aliases(Patterns *patterns, const Program *program, const Symbols *symbols)
{
    VEC_EACH (symbol, symbols) {
        const Function *function = symbol_is_function(symbol)
                                       ? program_function_at(program, symbol->entry.st_value)
                                       : NULL;
        if (function && name_matches(patterns, symbol->name))
            patterns->matches[function - program->functions.items] = true;
    }
}

// The caller frees the result.
static bool *find_matches(const StringVec *list, const Program *program, Map *used)
{
    Patterns patterns = {.matches = xcalloc(program->functions.count, sizeof(bool)), .used = used};
    VEC_EACH (pattern, list)
        add_pattern(&patterns, program, *pattern);
    if (patterns.literals.count) {
        match_aliases(&patterns, program, &program->symbols);
        match_aliases(&patterns, program, &program->dynamic_symbols);
    }
    for (size_t i = 0; patterns.literals.count && i < program->functions.count; i++) {
        const Function *function = &program->functions.items[i];
        char *name = display_name(function->symbol, function->address);
        patterns.matches[i] |= name_matches(&patterns, name);
        patterns.matches[i] |= function->symbol && name_matches(&patterns, function->symbol);
        free(name);
    }
    map_deinit(&patterns.literals);
    VEC_FREE(&patterns.globs);
    return patterns.matches;
}

void apply_filter(const FunctionFilter *filter, const Program *program, Outcome *outcomes)
{
    Map used = {0};
    bool *skipped = find_matches(&filter->skip, program, &used);
    bool *chosen = find_matches(&filter->only, program, &used);
    for (size_t i = 0; i < program->functions.count; i++)
        if (skipped[i] || (filter->only.count && !chosen[i]))
            outcomes[i].skip = SKIP_BY_REQUEST;
    free(skipped);
    free(chosen);
    map_deinit(&used);
}

static Error *find_used(const RewriteOptions *options, const char *path, Map *used)
{
    Input input;
    Error *error = input_open(path, options->threads, &input);
    if (!error) {
        free(find_matches(&options->filter.skip, &input.program, used));
        free(find_matches(&options->filter.only, &input.program, used));
    }
    input_close(&input);
    return error;
}

// NULL if every pattern was used.
static Error *name_unused(const StringVec *patterns, const Map *used, const char *where,
                          const char *purpose)
{
    const char *first = NULL;
    size_t count = 0;
    VEC_EACH (pattern, patterns)
        if (!map_find(used, pattern_key(*pattern)) && count++ == 0)
            first = *pattern;
    if (!first)
        return NULL;
    char *more = count > 1 ? xformat(" or %zu more", count - 1) : xstrdup("");
    Error *error = error_new("%s: no function %s matches '%s'%s; 'hone inspect' lists them", where,
                             purpose, first, more);
    free(more);
    return error;
}

static Error *report_unused(const FunctionFilter *filter, const Map *used, const char *where,
                            const Progress *progress)
{
    TRY(name_unused(&filter->only, used, where, "for --only"));
    Error *warning = name_unused(&filter->skip, used, where, "to skip");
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
    Map used = {0};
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
    map_deinit(&used);
    return error;
}

Error *check_filter(const RewriteOptions *options, const Progress *progress)
{
    char *path = (char *)options->input;
    return check_filter_across(options, &(StringVec){.items = &path, .count = 1}, progress);
}
