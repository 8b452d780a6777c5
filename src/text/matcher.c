// A file may hold a pattern for each of 100,000 functions, so no name is compared with each
// pattern. Every way to spell the name is looked up in a hash of them instead. Only the globs that
// turn out to be nobody's name, as `f(char*)` is, are tried one by one.
#include "text/matcher.h"

#include "base/hash.h"
#include "text/names.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

enum {
    // With more patterns, looking for their words costs as much as demangling.
    MOST_WORDS = 16
};

// Added to a pattern's key.
typedef enum {
    AS_TYPED,
    IN_LOWER_CASE,
    DEMANGLED,  // for functions whose symbols are not known, as in a trace
} Reading;

bool may_be_glob(const char *pattern)
{
    return strpbrk(pattern, "*?[") != NULL;
}

bool parse_hex(const char *text, uint64_t *value)
{
    const char *digits = strncasecmp(text, "0x", 2) == 0 ? text + 2 : text;
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    *value = strtoull(digits, NULL, 16);
    return length > 0 && !digits[length] && length - strspn(digits, "0") <= 16;
}

static char *lowered(const char *text)
{
    char *copy = xstrdup(text);
    for (char *letter = copy; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return copy;
}

// The pattern's own identifier, unless mangling may spell that in another way.
static char *word_of(const char *text, NameParts *parts)
{
    static const char abbreviated[] =
        "allocator basic_string basic_istream basic_ostream basic_iostream";
    if (may_be_glob(text) || strchr(text, '{') || strstr(text, "operator"))
        return NULL;
    split_name(text, parts);
    size_t start = parts->arguments;
    while (start > 0 && (isalnum((unsigned char)text[start - 1]) || text[start - 1] == '_'))
        start--;
    char *word = xformat("%.*s", (int)(parts->arguments - start), text + start);
    if (!strstr(abbreviated, word) && (start == 0 || isascii(text[start - 1])))
        return word;
    free(word);
    return NULL;
}

// Takes the spelling.
static void link_pattern(Matcher *matcher, char *spelling, Reading reading)
{
    uint64_t *first = map_at(&matcher->links_by_key, key_of_text(spelling) + reading);
    VEC_PUSH(&matcher->links, {(uint32_t)matcher->patterns.count, (uint32_t)*first});
    *first = matcher->links.count;
    free(spelling);
}

static void add_pattern(Matcher *matcher, const char *text)
{
    Pattern pattern = {text, .is_entry = starts_with(text, "fn_"),
                       .word = word_of(text, &matcher->parts)};
    pattern.is_address = pattern.is_entry
                             ? parse_hex(text + strlen("fn_"), &pattern.address)
                             : strncasecmp(text, "0x", 2) == 0 && parse_hex(text, &pattern.address);
    matcher->has_globs |= may_be_glob(text);
    matcher->has_ellipses |= strstr(text, "...") != NULL;
    link_pattern(matcher, xstrdup(text), AS_TYPED);
    link_pattern(matcher, lowered(text), IN_LOWER_CASE);
    link_pattern(matcher, display_name(text, 0), DEMANGLED);
    VEC_PUSH(&matcher->patterns, pattern);
}

Matcher matcher_of(char *const *patterns, size_t count)
{
    Matcher matcher = {0};
    for (size_t i = 0; i < count; i++)
        add_pattern(&matcher, patterns[i]);
    return matcher;
}

Matcher matcher_of_one(const char *pattern)
{
    return matcher_of((char *const *)&pattern, 1);
}

void matcher_deinit(Matcher *matcher)
{
    VEC_EACH (pattern, &matcher->patterns) {
        free(pattern->word);
        VEC_FREE(&pattern->functions);
    }
    VEC_EACH (candidate, &matcher->kept)
        free((char *)candidate->name);
    VEC_FREE(&matcher->patterns);
    map_deinit(&matcher->links_by_key);
    VEC_FREE(&matcher->links);
    VEC_FREE(&matcher->kept);
    VEC_FREE(&matcher->parts.scopes);
}

bool matcher_may_fit(const Matcher *matcher, const char *symbol)
{
    // Fortran's main program is known by a name that its symbol does not hold.
    if (matcher->patterns.count > MOST_WORDS || starts_with(symbol, FORTRAN_MAIN))
        return true;
    VEC_EACH (pattern, &matcher->patterns)
        if (!pattern->word ||
            (starts_with(symbol, "_Z") ? strstr : strcasestr)(symbol, pattern->word))
            return true;
    return false;
}

static void note_fit(Pattern *pattern, size_t function, Fit fit)
{
    if (fit > pattern->fit)
        pattern->functions.count = 0;
    if (fit >= pattern->fit)
        VEC_PUSH(&pattern->functions, function);
    pattern->fit = MAX(pattern->fit, fit);
}

typedef struct {
    Matcher *matcher;
    size_t function;
    Reading reading;
} Offer;

static void try_spelling(const Offer *offer, const char *text, size_t start, size_t end, Fit fit)
{
    Matcher *matcher = offer->matcher;
    // As `operator<< <char>` leaves behind.
    end -= fit != FIT_WHOLE && end > start && text[end - 1] == ' ';
    if (end <= start)
        return;
    const uint64_t *first =
        map_find(&matcher->links_by_key, key_of_bytes(text + start, end - start) + offer->reading);
    for (uint64_t at = first ? *first : 0; at; at = matcher->links.items[at - 1].next)
        note_fit(&matcher->patterns.items[matcher->links.items[at - 1].pattern], offer->function,
                 fit);
}

// Every way to leave parts off its two ends. None fits more closely than `best`.
static void try_cuts(const Offer *offer, const char *name, Fit best)
{
    NameParts *parts = &offer->matcher->parts;
    split_name(name, parts);
    const size_t ends[] = {parts->end, parts->suffix, parts->parameters, parts->arguments};
    // The name of a function never chooses what only stands in for it.
    size_t end_count = is_stand_in_name(name) ? 1 : COUNT_OF(ends);
    for (size_t i = 0; i < end_count; i++) {
        if (i && ends[i] == ends[i - 1])
            continue;
        bool is_uncalled = ends[i] == parts->parameters && name[ends[i]] == '(';
        Fit fit = i == 0 ? FIT_WHOLE : is_uncalled ? FIT_UNCALLED : FIT_PLAIN;
        try_spelling(offer, name, 0, ends[i], MIN(best, fit));
        if (parts->start)
            try_spelling(offer, name, parts->start, ends[i], MIN(best, FIT_PLAIN));
        VEC_EACH (scope, &parts->scopes)
            try_spelling(offer, name, *scope, ends[i], MIN(best, FIT_UNSCOPED));
    }
}

// Takes the name.
static void try_variant(const Offer *offer, char *name, Fit best)
{
    try_cuts(offer, name, best);
    free(name);
}

static void try_name(const Offer *offer, const char *name)
{
    try_cuts(offer, name, FIT_WHOLE);
    char *untagged = strstr(name, "[abi:") ? name_without_tags(name) : NULL;
    if (untagged)
        try_cuts(offer, untagged, FIT_PLAIN);
    const NameParts *parts = &offer->matcher->parts;
    if (memchr(untagged ? untagged : name, '<', parts->parameters))
        try_variant(offer, name_without_arguments(untagged ? untagged : name, parts), FIT_PLAIN);
    free(untagged);
    if (offer->matcher->has_ellipses)
        try_variant(offer, short_name(name), FIT_SHORTENED);
}

static bool looks_like_fortran(const Candidate *candidate)
{
    const char *symbol = candidate->symbol;
    if (symbol)
        return may_be_fortran(symbol) ||
               (starts_with(symbol, "__") && mangling_of(symbol) == MANGLING_FORTRAN);
    const char *name = candidate->name;
    return may_be_fortran(name) || (strstr(name, "::") && !strpbrk(name, "(<"));
}

static void try_fortran(Matcher *matcher, const Candidate *candidate)
{
    Offer offer = {matcher, candidate->function, IN_LOWER_CASE};
    char *name = lowered(candidate->name);
    try_cuts(&offer, name, FIT_PLAIN);
    size_t length = matcher->parts.suffix;
    if (length && name[length - 1] == '_')
        try_spelling(&offer, name, 0, length - 1, FIT_PLAIN);
    free(name);
}

void matcher_offer(Matcher *matcher, Candidate candidate)
{
    const char *whole = candidate.symbol ? candidate.symbol : candidate.name;
    try_spelling(&(Offer){matcher, candidate.function, candidate.symbol ? AS_TYPED : DEMANGLED},
                 whole, 0, strlen(whole), FIT_WHOLE);
    if (candidate.name)
        try_name(&(Offer){matcher, candidate.function, AS_TYPED}, candidate.name);
    if (candidate.name && (candidate.is_fortran || looks_like_fortran(&candidate)))
        try_fortran(matcher, &candidate);
    if (matcher->has_globs)
        VEC_PUSH(&matcher->kept, {candidate.function, candidate.symbol,
                                  .name = candidate.name ? xstrdup(candidate.name) : NULL});
}

void matcher_offer_symbol(Matcher *matcher, size_t function, const char *symbol, uint64_t address)
{
    if (symbol && !matcher_may_fit(matcher, symbol))
        return;
    char *name = display_name(symbol, address);
    matcher_offer(matcher, (Candidate){function, symbol, .name = name});
    free(name);
}

void pattern_offer_holder(Pattern *pattern, size_t function, uint64_t entry)
{
    if (!pattern->is_entry || pattern->address == entry)
        note_fit(pattern, function, FIT_ADDRESS);
}

static void try_glob(const Matcher *matcher, Pattern *pattern, Fit fit)
{
    if (pattern->fit > fit)
        return;
    VEC_EACH (candidate, &matcher->kept) {
        const char *text = fit == FIT_GLOB ? candidate->name : candidate->symbol;
        if (text && fnmatch(pattern->text, text, 0) == 0)
            note_fit(pattern, candidate->function, fit);
    }
}

void matcher_finish(Matcher *matcher)
{
    VEC_EACH (pattern, &matcher->patterns) {
        if (may_be_glob(pattern->text)) {
            try_glob(matcher, pattern, FIT_GLOB);
            try_glob(matcher, pattern, FIT_SYMBOL_GLOB);
        }
        u64_vec_sort_unique(&pattern->functions);
    }
}

bool *matcher_choose(Matcher *matcher, size_t count)
{
    matcher_finish(matcher);
    bool *is_chosen = xcalloc(count + 1, sizeof *is_chosen);
    VEC_EACH (pattern, &matcher->patterns)
        VEC_EACH (function, &pattern->functions)
            is_chosen[*function] = true;
    return is_chosen;
}
