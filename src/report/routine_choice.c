#include "report/routine_choice.h"

#include "inspect/sources.h"
#include "text/short_name.h"

#include <fnmatch.h>
#include <strings.h>

static bool is_named_exactly(const Routine *routine, const char *pattern)
{
    return strcmp(routine->name, pattern) == 0 ||
           (routine->symbol && strcmp(routine->symbol, pattern) == 0);
}

// As in "f(int)::{lambda()#1}::operator()() const", which is not f.
static bool has_name_after_parameters(const char *rest)
{
    rest += strcspn(rest, "(");
    for (int depth = 0; *rest == '(' || (depth && *rest); rest++)
        depth += (*rest == '(') - (*rest == ')');
    return strstr(rest, "::");
}

// Whether `name` is the pattern, with perhaps template arguments and parameters after it.
static bool starts_name(const Routine *routine, const char *name, const char *pattern)
{
    size_t length = strlen(pattern);
    if (routine->language == LANGUAGE_FORTRAN)
        return strncasecmp(name, pattern, length) == 0 &&
               (!name[length] || strcmp(name + length, "_") == 0);
    if (strncmp(name, pattern, length) != 0)
        return false;
    name += length;
    for (int depth = 0; *name == '<' || (depth && *name); name++)
        depth += (*name == '<') - (*name == '>');
    return strchr("([", *name) && !has_name_after_parameters(name);
}

static bool is_named_fully(const Routine *routine, const char *pattern)
{
    return starts_name(routine, routine->name, pattern);
}

// After a namespace, or the return type that a template's name begins with.
static bool is_named_in_part(const Routine *routine, const char *pattern)
{
    int depth = 0;
    for (const char *at = routine->name; *at; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        if (depth <= 0 && (*at == ':' || *at == ' ') && starts_name(routine, at + 1, pattern))
            return true;
    }
    return false;
}

static bool is_named_as_shown(const Routine *routine, const char *pattern)
{
    char *shown = short_name(routine->name);
    bool is_named = starts_name(routine, shown, pattern);
    free(shown);
    return is_named;
}

static bool fits_glob(const Routine *routine, const char *pattern)
{
    return fnmatch(pattern, routine->name, 0) == 0;
}

static bool mark_address(const Places *places, uint64_t address, bool *is_chosen)
{
    bool any = false;
    VEC_EACH (place, &places->places) {
        const HoneRange *range = NULL;
        bool holds = place->address == address;
        for (size_t i = 0; place->function && (range = hone_function_range(place->function, i));
             i++)
            holds |= range->start.value <= address && address < range->end.value;
        if (holds)
            any = is_chosen[place_frames(places, place)->routine] = true;
    }
    return any;
}

bool *routines_named(const Places *places, const char *pattern)
{
    static bool (*const tests[])(const Routine *, const char *) = {
        is_named_exactly, is_named_fully, is_named_in_part, is_named_as_shown, fits_glob};
    bool *is_chosen = xcalloc(places->routines.count + 1, sizeof *is_chosen);
    bool any = false;
    for (size_t test = 0; test < COUNT_OF(tests) && !any && *pattern; test++)
        for (size_t i = 0; i < places->routines.count; i++)
            any |= is_chosen[i] = tests[test](&places->routines.items[i], pattern);
    if (!any && strncmp(pattern, "0x", 2) == 0)
        any = mark_address(places, strtoull(pattern, NULL, 16), is_chosen);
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
